#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <span>

namespace rigcast::viewer {

// The part of the world that a camera sees.
class Frustum {
 public:
  explicit Frustum(const Eigen::Matrix4d& clip_from_world) {
    // In view means -w <= x, y, z <= w.
    for (int axis = 0; axis < 3; ++axis) {
      planes_[2 * axis] = clip_from_world.row(3) + clip_from_world.row(axis);
      planes_[2 * axis + 1] = clip_from_world.row(3) - clip_from_world.row(axis);
    }
  }

  // True only if the points' convex hull is wholly out of view.
  [[nodiscard]] bool excludes(std::span<const Eigen::Vector3d> points) const {
    return std::ranges::any_of(planes_, [&](const Eigen::Vector4d& plane) {
      return std::ranges::all_of(points, [&](const Eigen::Vector3d& point) {
        return plane.head<3>().dot(point) + plane.w() < 0;
      });
    });
  }

 private:
  std::array<Eigen::Vector4d, 6> planes_;
};

}  // namespace rigcast::viewer
