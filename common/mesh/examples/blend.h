#pragma once

#include <Eigen/Geometry>

#include "common/mesh/examples/example_space.h"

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
    return crossed(jacobian_.times(r_, feature.logarithm), gradient_) +
           rotation_.times(r_, feature.stretch);
  }

  // Its transpose: the dot product with a feature is that of `error` with the feature's derivative.
  [[nodiscard]] Feature pull_back(const Matrix32& error) const {
    const auto moment = [&](int i, int j) {
      return gradient_.row(i).dot(error.row(j)) - gradient_.row(j).dot(error.row(i));
    };
    const Eigen::Vector3d torque(moment(1, 2), moment(2, 0), moment(0, 1));
    return {rotation_.transposed().times(r_, error), jacobian_.transposed().times(r_, torque)};
  }

 private:
  // r x each column.
  template <class Columns>
  static Columns crossed(const Eigen::Vector3d& r, const Columns& columns) {
    Columns result;
    result.row(0) = r.y() * columns.row(2) - r.z() * columns.row(1);
    result.row(1) = r.z() * columns.row(0) - r.x() * columns.row(2);
    result.row(2) = r.x() * columns.row(1) - r.y() * columns.row(0);
    return result;
  }

  // a I + b [r]x + c r r^T, the form of every power series in [r]x.
  struct Series {
    double a = 0;
    double b = 0;
    double c = 0;

    [[nodiscard]] Series transposed() const { return {a, -b, c}; }

    template <class Columns>
    [[nodiscard]] Columns times(const Eigen::Vector3d& r, const Columns& columns) const {
      const auto along =
          (c * (r.x() * columns.row(0) + r.y() * columns.row(1) + r.z() * columns.row(2))).eval();
      Columns result = crossed(r, columns);
      for (int i = 0; i < 3; ++i) {
        result.row(i) = a * columns.row(i) + b * result.row(i) + r[i] * along;
      }
      return result;
    }
  };

  Matrix32 gradient_;
  Eigen::Vector3d r_;
  Series rotation_;
  Series jacobian_;
};

}  // namespace rigcast::mesh_ik
