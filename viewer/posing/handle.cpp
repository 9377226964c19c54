#include "viewer/posing/handle.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace rigcast::viewer {
namespace {

constexpr double kFullTurnRad = 2 * std::numbers::pi;
constexpr double kArcStepRad = 0.09;
constexpr double kGrabMarginPt = 6;
constexpr double kArrowGapPt = 18;
constexpr double kShortestArrowPt = 16;
// Below this cosine between its axis and the line of sight, a ring counts as seen edge on.
constexpr double kEdgeOnCosine = 0.25;

}  // namespace

std::vector<Eigen::Vector2d> ring_arc(const Handle& ring, const ViewportCamera& camera,
                                      double from_rad, double to_rad) {
  const Eigen::Vector3d spoke =
      kRingRadiusPt * camera.length_per_pt(ring.origin) * ring.zero_direction;
  const int steps = 1 + static_cast<int>(std::abs(to_rad - from_rad) / kArcStepRad);
  std::vector<Eigen::Vector2d> places;
  for (int i = 0; i <= steps; ++i) {
    const Eigen::AngleAxisd turn(std::lerp(from_rad, to_rad, 1.0 * i / steps), ring.axis);
    const auto place = camera.project(ring.origin + turn * spoke);
    if (!place) return {};
    places.push_back(*place);
  }
  return places;
}

std::vector<Eigen::Vector2d> screen_path(const Handle& handle, const ViewportCamera& camera) {
  const auto center = camera.project(handle.origin);
  if (!center) return {};
  if (handle.shape == Handle::Shape::kDot) return {*center};
  if (handle.shape == Handle::Shape::kRing) return ring_arc(handle, camera, 0, kFullTurnRad);
  const Eigen::Vector3d per_pt = camera.length_per_pt(handle.origin) * handle.axis;
  const auto tail = camera.project(handle.origin + kArrowGapPt * per_pt);
  const auto tip = camera.project(handle.origin + kArrowLengthPt * per_pt);
  if (!tail || !tip || (*tip - *tail).norm() < kShortestArrowPt) return {};
  return {*tail, *tip};
}

std::optional<double> pointer_distance_pt(const Handle& handle, const ViewportCamera& camera,
                                          const Eigen::Vector2d& pointer) {
  const std::vector<Eigen::Vector2d> places = screen_path(handle, camera);
  if (places.size() == 1) {
    const double inside = (places[0] - pointer).norm() - kDotRadiusPt;
    return inside < 0 ? std::optional(inside) : std::nullopt;
  }
  double least = kGrabMarginPt;
  for (std::size_t i = 1; i < places.size(); ++i) {
    const double fraction = nearest_fraction(pointer, places[i - 1], places[i]);
    const Eigen::Vector2d nearest = places[i - 1] + fraction * (places[i] - places[i - 1]);
    least = std::min(least, (nearest - pointer).norm());
  }
  if (least >= kGrabMarginPt) return std::nullopt;
  // A ring seen edge on may lie along an arrow, which would else be hard to take.
  return handle.shape == Handle::Shape::kArrow ? least / 4 : least + 0.5;
}

HandleTracker::HandleTracker(Handle handle, ViewportCamera camera, const Eigen::Vector2d& pointer)
    : handle_(std::move(handle)), camera_(std::move(camera)), start_(pointer) {
  last_angle_rad_ = about_axis(pointer);
}

HandleMotion HandleTracker::follow(const Eigen::Vector2d& pointer) {
  const Eigen::Vector3d shift = camera_.in_view_plane(pointer, handle_.origin) -
                                camera_.in_view_plane(start_, handle_.origin);
  const Eigen::Vector3d sight = camera_.ray(start_).direction();
  if (handle_.shape == Handle::Shape::kDot) {
    motion_.shift = shift;
  } else if (handle_.shape == Handle::Shape::kArrow) {
    const auto from = along_axis(start_);
    const auto to = along_axis(pointer);
    if (from && to) motion_.shift = (*to - *from) * handle_.axis;
  } else if (std::abs(sight.dot(handle_.axis)) < kEdgeOnCosine) {
    // The pointer rolls the near side of the ring along.
    motion_.turn_rad = shift.dot(sight.cross(handle_.axis).normalized()) /
                       (kRingRadiusPt * camera_.length_per_pt(handle_.origin));
  } else if (const auto angle_rad = about_axis(pointer)) {
    motion_.turn_rad +=
        std::remainder(*angle_rad - last_angle_rad_.value_or(*angle_rad), kFullTurnRad);
    last_angle_rad_ = angle_rad;
  }
  return motion_;
}

// Where the axis comes nearest to the pointer's ray. Unset at and past its vanishing point.
std::optional<double> HandleTracker::along_axis(const Eigen::Vector2d& pointer) const {
  const Ray ray = camera_.ray(pointer);
  const Eigen::Vector3d across = handle_.axis - ray.direction().dot(handle_.axis) * ray.direction();
  if (across.squaredNorm() < 1e-3) return std::nullopt;
  const double along = (ray.origin() - handle_.origin).dot(across) / across.squaredNorm();
  if (!camera_.project(handle_.origin + along * handle_.axis)) return std::nullopt;
  return along;
}

// Unset where the pointer misses the ring's plane, or is too near the centre to have a direction.
std::optional<double> HandleTracker::about_axis(const Eigen::Vector2d& pointer) const {
  const Ray ray = camera_.ray(pointer);
  const double distance =
      ray.intersectionParameter(Eigen::Hyperplane<double, 3>(handle_.axis, handle_.origin));
  if (!std::isfinite(distance) || distance <= 0) return std::nullopt;
  const Eigen::Vector3d spoke = ray.pointAt(distance) - handle_.origin;
  if (spoke.norm() < kGrabMarginPt * camera_.length_per_pt(handle_.origin)) return std::nullopt;
  return std::atan2(spoke.dot(handle_.axis.cross(handle_.zero_direction)),
                    spoke.dot(handle_.zero_direction));
}

}  // namespace rigcast::viewer
