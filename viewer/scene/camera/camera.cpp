#include "viewer/scene/camera/camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

namespace rigcast::viewer {
namespace {

constexpr double kQuarterTurnRad = std::numbers::pi / 2;
constexpr double kFieldOfViewRad = 0.56;  // Vertical. Narrow, for little distortion.

// Azimuth and elevation. Left and right are the rig's own.
std::pair<double, double> view_angles(View view) {
  switch (view) {
    case View::kThreeQuarter:
      return {0.62, 0.34};
    case View::kFront:
      return {0, 0};
    case View::kBack:
      return {2 * kQuarterTurnRad, 0};
    case View::kLeft:
      return {kQuarterTurnRad, 0};
    case View::kRight:
      return {-kQuarterTurnRad, 0};
    case View::kTop:
      return {0, kQuarterTurnRad};
    case View::kBottom:
      return {0, -kQuarterTurnRad};
  }
  return {};
}

}  // namespace

OrbitCamera::OrbitCamera(const Ground& ground)
    : world_from_orbit_(ground.world_from_ground),
      scene_size_(ground.size),
      distance_(2 * ground.size) {
  set_view(View::kThreeQuarter);
}

void OrbitCamera::set_up(const Eigen::Vector3d& up) { world_from_orbit_ = ground_axes(up); }

void OrbitCamera::set_view(View view) {
  std::tie(azimuth_rad_, elevation_rad_) = view_angles(view);
}

void OrbitCamera::look_at(const Eigen::Vector3d& eye, const Eigen::Vector3d& target) {
  const Eigen::Vector3d offset = world_from_orbit_.transpose() * (eye - target);
  const double level = offset.head<2>().norm();
  target_ = target;
  distance_ = offset.norm();
  azimuth_rad_ = level > 0 ? std::atan2(offset.y(), offset.x()) : 0;
  elevation_rad_ = std::atan2(offset.z(), level);
}

void OrbitCamera::frame(std::span<const Eigen::Vector3d> points, double fill) {
  if (points.empty()) return;
  const Eigen::Matrix3d world_from_view = orientation();
  const Eigen::Vector2d slope =
      orthographic_ ? Eigen::Vector2d::Zero().eval() : filled_half_extent(fill);
  // Slide each side of the view's pyramid up to the points; the middle lies half way between.
  Eigen::AlignedBox3d touched;
  for (const Eigen::Vector3d& point : points) {
    const Eigen::Vector3d p = world_from_view.transpose() * (point - points.front());
    touched.max() = touched.max().cwiseMax(p + p.z() * Eigen::Vector3d(slope.x(), slope.y(), 0));
    touched.min() = touched.min().cwiseMin(p - p.z() * Eigen::Vector3d(slope.x(), slope.y(), 0));
  }
  frame_around(points.front() + world_from_view * touched.center(), points, fill);
}

void OrbitCamera::frame_around(const Eigen::Vector3d& target,
                               std::span<const Eigen::Vector3d> points, double fill) {
  const Eigen::Matrix3d view_from_world = orientation().transpose();
  const Eigen::Vector2d slope = filled_half_extent(fill);
  double distance = 0;
  for (const Eigen::Vector3d& point : points) {
    const Eigen::Vector3d p = view_from_world * (point - target);
    const double to_fit = p.head<2>().cwiseAbs().cwiseQuotient(slope).maxCoeff();
    distance = std::max({distance, to_fit + (orthographic_ ? 0 : p.z()), 1.1 * p.z()});
  }
  target_ = target;
  set_distance(distance > 0 ? distance : scene_size_);
}

void OrbitCamera::orbit(double azimuth_rad, double elevation_rad) {
  azimuth_rad_ = std::remainder(azimuth_rad_ + azimuth_rad, 2 * std::numbers::pi);
  elevation_rad_ = std::clamp(elevation_rad_ + elevation_rad, -kQuarterTurnRad, kQuarterTurnRad);
}

void OrbitCamera::pan(const Eigen::Vector2d& ndc_shift) {
  target_ -= offset_from_target(ndc_shift);
}

void OrbitCamera::zoom(double factor, const Eigen::Vector2d& ndc) {
  const Eigen::Vector3d anchor = target_ + offset_from_target(ndc);
  set_distance(distance_ * factor);
  target_ = anchor - offset_from_target(ndc);
}

Eigen::Isometry3d OrbitCamera::world_from_eye() const {
  Eigen::Isometry3d transform(orientation());
  transform.translation() = target_ + distance_ * transform.linear().col(2);
  return transform;
}

Eigen::Matrix4d OrbitCamera::clip_from_world() const {
  return clip_from_eye() * world_from_eye().inverse().matrix();
}

Eigen::Vector2d OrbitCamera::ndc_from_world(const Eigen::Vector3d& point) const {
  return (clip_from_world() * point.homogeneous()).hnormalized().head<2>();
}

Ray OrbitCamera::ray_through(const Eigen::Vector2d& ndc) const {
  const Eigen::Vector3d offset = offset_from_target(ndc);
  const Eigen::Vector3d eye = world_from_eye().translation();
  return Ray::Through(orthographic_ ? eye + offset : eye, target_ + offset);
}

Eigen::Matrix3d OrbitCamera::orientation() const {
  const Eigen::Vector3d right(-std::sin(azimuth_rad_), std::cos(azimuth_rad_), 0);
  const Eigen::Vector3d back(std::cos(elevation_rad_) * std::cos(azimuth_rad_),
                             std::cos(elevation_rad_) * std::sin(azimuth_rad_),
                             std::sin(elevation_rad_));
  Eigen::Matrix3d orbit_from_eye;
  orbit_from_eye << right, back.cross(right), back;
  return world_from_orbit_ * orbit_from_eye;
}

Eigen::Vector2d OrbitCamera::half_extent() const {
  return std::tan(kFieldOfViewRad / 2) * Eigen::Vector2d(aspect_, 1);
}

Eigen::Vector2d OrbitCamera::filled_half_extent(double fill) const {
  constexpr double kMarginBesidePanels = 0.08;
  const double across =
      free_width_ < 1 ? std::min(fill, (1 - kMarginBesidePanels) * free_width_) : fill;
  return half_extent().cwiseProduct(Eigen::Vector2d(across, fill));
}

Eigen::Vector3d OrbitCamera::offset_from_target(const Eigen::Vector2d& ndc) const {
  return orientation().leftCols<2>() * (distance_ * half_extent().cwiseProduct(ndc));
}

Eigen::Matrix4d OrbitCamera::clip_from_eye() const {
  const double reach = std::max(distance_, scene_size_);
  Eigen::Matrix4d matrix = Eigen::Matrix4d::Zero();
  matrix.diagonal().head<2>() = half_extent().cwiseInverse();
  if (orthographic_) {
    // Depth is centred on the target, so that zooming in cuts nothing away.
    const double half_depth = 20 * reach;
    matrix.diagonal().head<2>() /= distance_;
    matrix.row(2) << 0, 0, -1 / half_depth, -distance_ / half_depth;
    matrix(3, 3) = 1;
  } else {
    const double near = 0.02 * distance_;
    const double far = 200 * reach;
    matrix.row(2) << 0, 0, (far + near) / (near - far), 2 * far * near / (near - far);
    matrix(3, 2) = -1;
  }
  return matrix;
}

void OrbitCamera::set_distance(double distance) {
  distance_ = std::clamp(distance, 1e-4 * scene_size_, 1e6 * scene_size_);
}

}  // namespace rigcast::viewer
