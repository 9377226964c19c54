#include "common/formats/fbx/placement.h"

#include <numbers>

#include "common/model/rotation.h"

namespace rigcast::formats::fbx {
namespace {

// By RotationOrder: XYZ, XZY, YZX, YXZ, ZXY, ZYX.
constexpr std::array<std::array<int, 3>, 6> kRotationOrders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

Eigen::Quaterniond euler_rotation(const Eigen::Vector3d& euler_deg,
                                  const std::array<int, 3>& axes = kRotationOrders[0]) {
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  for (const int axis : axes) {
    const double angle_rad = euler_deg[axis] * std::numbers::pi / 180;
    rotation = rotation_from_vector(angle_rad * Eigen::Vector3d::Unit(axis)) * rotation;
  }
  return rotation;
}

}  // namespace

Placement::Placement(const Properties& model)
    : rotation_offset_(model.vector("RotationOffset", 0)),
      rotation_pivot_(model.vector("RotationPivot", 0)),
      scaling_offset_(model.vector("ScalingOffset", 0)),
      scaling_pivot_(model.vector("ScalingPivot", 0)) {
  // These two switches govern the order as well as the rotations before and after.
  if (model.number("RotationActive", 1) == 0 || model.number("RotationSpaceForLimitOnly", 0) != 0) {
    return;
  }
  axes_ = kRotationOrders[model.choice("RotationOrder", 0, kRotationOrders.size())];
  pre_rotation_ = euler_rotation(model.vector("PreRotation", 0));
  post_rotation_ = euler_rotation(model.vector("PostRotation", 0));
}

Eigen::Quaterniond Placement::rotation(const Eigen::Vector3d& euler_deg) const {
  return pre_rotation_ * euler_rotation(euler_deg, axes_) * post_rotation_.conjugate();
}

Eigen::Vector3d Placement::pivot_shift(const Eigen::Quaterniond& turn,
                                       const Eigen::Vector3d& scale) const {
  const Eigen::Vector3d scaled_origin =
      scaling_offset_ + scaling_pivot_ - scale.cwiseProduct(scaling_pivot_);
  return rotation_offset_ + rotation_pivot_ + turn * (scaled_origin - rotation_pivot_);
}

bool Placement::has_pivots() const {
  return !rotation_pivot_.isZero(0) || !scaling_offset_.isZero(0) || !scaling_pivot_.isZero(0);
}

Eigen::Affine3d node_from_geometry(const Properties& model) {
  return compose({model.vector("GeometricTranslation", 0),
                  euler_rotation(model.vector("GeometricRotation", 0)),
                  model.vector("GeometricScaling", 1)});
}

}  // namespace rigcast::formats::fbx
