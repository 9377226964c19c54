#include "common/ik/anatomy.h"

#include <cmath>

#include "common/model/cross_matrix.h"
#include "common/model/rotation.h"

namespace rigcast::ik {
namespace {

// The angular velocity of exp(v), about its own axes, for each entry of v: SO(3)'s right Jacobian.
Eigen::Matrix3d exp_derivative(const Eigen::Vector3d& v) {
  const double angle_rad = v.norm();
  const Eigen::Matrix3d cross = cross_matrix(v);
  if (angle_rad < 1e-4) return Eigen::Matrix3d::Identity() - cross / 2;
  const double squared = angle_rad * angle_rad;
  return Eigen::Matrix3d::Identity() - (1 - std::cos(angle_rad)) / squared * cross +
         (1 - std::sin(angle_rad) / angle_rad) / squared * cross * cross;
}

}  // namespace

// The inverse of twist * swing is a swing, then a twist.
Eigen::Vector3d JointRange::angles_of(const Eigen::Quaterniond& rotation) const {
  const Eigen::Quaterniond turn = neutral.conjugate() * rotation;
  const SwingTwist parts =
      split_swing_twist(twists_first ? turn.conjugate() : turn, axes.col(kTwist));
  const Eigen::Vector3d angles_rad(axes.col(0).dot(parts.swing_rad),
                                   axes.col(1).dot(parts.swing_rad), parts.twist_rad);
  return (twists_first ? -1 : 1) * angles_rad;
}

Eigen::Quaterniond JointRange::rotation_at(const Eigen::Vector3d& angles_rad) const {
  const Eigen::Quaterniond swing = rotation_from_vector(axes.leftCols<2>() * angles_rad.head<2>());
  const Eigen::Quaterniond twist = rotation_from_vector(angles_rad[kTwist] * axes.col(kTwist));
  return (neutral * (twists_first ? twist * swing : swing * twist)).normalized();
}

Eigen::Matrix3d JointRange::velocities_at(const Eigen::Vector3d& angles_rad) const {
  const Eigen::Vector3d swing_rad = axes.leftCols<2>() * angles_rad.head<2>();
  Eigen::Matrix3d velocities;
  velocities << exp_derivative(swing_rad) * axes.leftCols<2>(), axes.col(kTwist);
  if (twists_first) {
    velocities.col(kTwist) = rotation_from_vector(-swing_rad) * Eigen::Vector3d(axes.col(kTwist));
    return velocities;
  }
  return rotation_from_vector(-angles_rad[kTwist] * axes.col(kTwist)) * velocities;
}

}  // namespace rigcast::ik
