#include "viewer/scene/ground.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace rigcast::viewer {

Eigen::Matrix3d ground_axes(const Eigen::Vector3d& up) {
  const Eigen::Vector3d z = up.normalized();
  const Eigen::Vector3d front =
      std::abs(z.z()) > 0.7 ? Eigen::Vector3d::UnitX() : Eigen::Vector3d::UnitZ();
  const Eigen::Vector3d y = z.cross(front).normalized();
  Eigen::Matrix3d axes;
  axes << y.cross(z), y, z;
  return axes;
}

Ground find_ground(const Skeleton& skeleton, std::span<const Eigen::Vector3d> hull) {
  const Eigen::Vector3d up = up_vector(skeleton.rig->up_axis);
  const double size = skeleton.size;
  const double lowest_at_rest =
      skeleton.rest_bounds.isEmpty() ? 0 : up.dot(skeleton.rest_bounds.min());
  const bool rests_above_zero = lowest_at_rest > -0.06 * size && lowest_at_rest < size;
  // Motion capture rests with its hips at the origin, and its clips lift it onto a floor at 0.
  const bool lifted_above_zero =
      lowest_at_rest < 0 && std::ranges::any_of(skeleton.joints, &Joint::motion_root) &&
      std::ranges::all_of(hull, [&](const Eigen::Vector3d& p) { return up.dot(p) > -0.15 * size; });
  return {.world_from_ground = ground_axes(up),
          .height = rests_above_zero || lifted_above_zero ? 0 : lowest_at_rest,
          .size = size};
}

}  // namespace rigcast::viewer
