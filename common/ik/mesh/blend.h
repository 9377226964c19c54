#pragma once

#include <Eigen/Geometry>

#include "mesh_ik/example_space.h"

namespace rigcast::mesh_ik {

// One element's M(w) = exp(r) S, where r = sum w_i log R_i and S = sum w_i S_i.
//
// To first order exp(r + dr) = exp(J dr) exp(r), with J the left Jacobian of SO(3) at r. So
//   dM/dw_i = (J log R_i) x M + exp(r) (S_i - S_rest).
// The paper leaves out J, which is right only when the rotations share an axis.
class Blend {
 public:
  Blend(const ExampleSpace& space, int element, const Eigen::VectorXd& weights);

  [[nodiscard]] const Matrix32& gradient() const { return gradient_; }

  // dM/dw for the example with this feature.
  [[nodiscard]] Matrix32 derivative(const Feature& feature) const {
    const Eigen::Vector3d turn = jacobian_ * feature.head<3>();
    Matrix32 change;
    change.col(0) = turn.cross(gradient_.col(0)) + rotation_ * feature.segment<3>(3);
    change.col(1) = turn.cross(gradient_.col(1)) + rotation_ * feature.segment<3>(6);
    return change;
  }

  // Its transpose: the dot product with a feature is that of `error` with the feature's derivative.
  [[nodiscard]] Feature pull_back(const Matrix32& error) const {
    const Eigen::Vector3d torque =
        gradient_.col(0).cross(error.col(0)) + gradient_.col(1).cross(error.col(1));
    Feature pull;
    pull.head<3>() = jacobian_.transpose() * torque;
    pull.segment<3>(3) = rotation_.transpose() * error.col(0);
    pull.segment<3>(6) = rotation_.transpose() * error.col(1);
    return pull;
  }

 private:
  Eigen::Matrix3d rotation_;
  Eigen::Matrix3d jacobian_;
  Matrix32 gradient_;
};

}  // namespace rigcast::mesh_ik
