#include "common/model/rotation.h"

#include <Eigen/SVD>
#include <cmath>

#include "common/base/error.h"
#include "common/model/validate.h"

namespace rigcast {

Eigen::Quaterniond rotation_from_vector(const Eigen::Vector3d& v) {
  const double angle = v.norm();
  const double scale = angle > 0 ? std::sin(angle / 2) / angle : 0.5;
  return {std::cos(angle / 2), scale * v.x(), scale * v.y(), scale * v.z()};
}

Eigen::Vector3d rotation_vector(const Eigen::Quaterniond& q) {
  const double sine = q.vec().norm();
  if (sine == 0) return Eigen::Vector3d::Zero();
  // At exactly half a turn w cannot tell q from -q, so the axis's largest entry does.
  int largest = 0;
  q.vec().cwiseAbs().maxCoeff(&largest);
  const double side = q.w() != 0 ? q.w() : q.vec()[largest];
  return q.vec() * std::copysign(2 * std::atan2(sine, std::abs(q.w())) / sine, side);
}

Eigen::Quaterniond unit_quaternion(const Eigen::Quaterniond& q) {
  require_finite({q.coeffs().data(), 4}, "a quaternion");
  const double squared = q.squaredNorm();
  if (squared < 1e-200) refuse("a rotation is a zero quaternion; no rotation is w = 1");
  // One of unit length keeps its bits, so that poses survive round trips exactly.
  return std::abs(squared - 1) < 1e-15 ? q : q.normalized();
}

Eigen::Matrix3d nearest_rotation(const Eigen::Matrix3d& linear) {
  Eigen::Matrix3d unmirrored = linear;
  if (linear.determinant() < 0) unmirrored.col(0) *= -1;
  if ((unmirrored.transpose() * unmirrored).isIdentity(1e-13)) return unmirrored;

  const Eigen::JacobiSVD<Eigen::Matrix3d> svd(unmirrored,
                                              Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d u = svd.matrixU();
  // Only a singular matrix leaves the handedness open.
  if (u.determinant() * svd.matrixV().determinant() < 0) u.col(2) *= -1;
  return u * svd.matrixV().transpose();
}

// Newton's iteration for the polar decomposition. A uniform scale takes one step.
Eigen::Matrix3d orthogonal_part(const Eigen::Matrix3d& linear) {
  constexpr int kMaxSteps = 40;
  Eigen::Matrix3d part = linear / std::cbrt(std::abs(linear.determinant()));
  for (int step = 0; step < kMaxSteps; ++step) {
    const Eigen::Matrix3d change = (part.inverse().transpose() - part) / 2;
    part += change;
    if (!(change.squaredNorm() > 1e-14)) break;
  }
  return part;
}

Eigen::Affine3d compose(const Trs& trs) {
  Eigen::Affine3d transform;
  transform.linear() = trs.rotation.toRotationMatrix() * trs.scale.asDiagonal();
  transform.translation() = trs.translation;
  transform.makeAffine();
  return transform;
}

Trs decompose(const Eigen::Affine3d& transform) {
  const Eigen::Matrix3d rotation = nearest_rotation(transform.linear());
  return {.translation = transform.translation(),
          .rotation = Eigen::Quaterniond(rotation).normalized(),
          .scale = (rotation.transpose() * transform.linear()).diagonal()};
}

SwingTwist split_swing_twist(const Eigen::Quaterniond& rotation, const Eigen::Vector3d& unit_axis) {
  const double sign = rotation.w() < 0 ? -1 : 1;
  const double twist_rad =
      2 * std::atan2(sign * rotation.vec().dot(unit_axis), std::abs(rotation.w()));
  return {.swing_rad = rotation_vector(rotation * rotation_from_vector(-twist_rad * unit_axis)),
          .twist_rad = twist_rad};
}

Eigen::Quaterniond join_swing_twist(const SwingTwist& parts, const Eigen::Vector3d& unit_axis) {
  return rotation_from_vector(parts.swing_rad) * rotation_from_vector(parts.twist_rad * unit_axis);
}

}  // namespace rigcast
