#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <optional>

#include "viewer/scene/camera/camera.h"

namespace rigcast::viewer {

// A camera with the size of its picture, so that handles can keep one size on the screen. Screen
// places are in points, from the top left. A point is a pixel, or more of them in a large window.
struct ViewportCamera {
  OrbitCamera orbit;
  Eigen::Vector2d size_pt;

  [[nodiscard]] Eigen::Vector2d screen_from_ndc(const Eigen::Vector2d& ndc) const {
    return size_pt.cwiseProduct(Eigen::Vector2d(1 + ndc.x(), 1 - ndc.y())) / 2;
  }

  // Unset for what is behind the eye.
  [[nodiscard]] std::optional<Eigen::Vector2d> project(const Eigen::Vector3d& point) const {
    const Eigen::Vector4d clip = orbit.clip_from_world() * point.homogeneous();
    if (!(clip.w() > 0)) return std::nullopt;
    return screen_from_ndc(clip.hnormalized().head<2>());
  }

  [[nodiscard]] Ray ray(const Eigen::Vector2d& screen) const {
    return orbit.ray_through({2 * screen.x() / size_pt.x() - 1, 1 - 2 * screen.y() / size_pt.y()});
  }

  [[nodiscard]] Eigen::Vector3d towards_eye() const {
    return orbit.world_from_eye().linear().col(2);
  }

  // What shows at `screen` in the plane that faces the camera and holds `anchor`.
  [[nodiscard]] Eigen::Vector3d in_view_plane(const Eigen::Vector2d& screen,
                                              const Eigen::Vector3d& anchor) const {
    return ray(screen).intersectionPoint(Eigen::Hyperplane<double, 3>(towards_eye(), anchor));
  }

  // The length that one point covers at the depth of `anchor`.
  [[nodiscard]] double length_per_pt(const Eigen::Vector3d& anchor) const {
    return (in_view_plane({1, 0}, anchor) - in_view_plane({0, 0}, anchor)).norm();
  }
};

// How far along a segment, from 0 to 1, it comes nearest to a place.
inline double nearest_fraction(const Eigen::Vector2d& place, const Eigen::Vector2d& from,
                               const Eigen::Vector2d& to) {
  const double squared = (to - from).squaredNorm();
  return squared > 0 ? std::clamp((place - from).dot(to - from) / squared, 0.0, 1.0) : 0;
}

}  // namespace rigcast::viewer
