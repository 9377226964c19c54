#pragma once

#include <Eigen/Geometry>
#include <span>

#include "viewer/scene/ground.h"

namespace rigcast::viewer {

enum class View { kThreeQuarter, kFront, kBack, kLeft, kRight, kTop, kBottom };

using Ray = Eigen::ParametrizedLine<double, 3>;

// A camera that circles a target. Its orientation is built from two angles, never from a cross
// product with the up vector, so looking straight down is no special case.
//
// Eye coordinates have x right, y up and z backwards. `ndc` is a place in the picture, from
// (-1, -1) at the bottom left to (1, 1).
class OrbitCamera {
 public:
  explicit OrbitCamera(const Ground& ground = {});

  void set_aspect(double width_over_height) { aspect_ = width_over_height; }
  // Panels may cover the picture's sides. Framing keeps within this fraction of its width.
  void set_free_width(double fraction) { free_width_ = fraction; }
  void set_orthographic(bool orthographic) { orthographic_ = orthographic; }
  void set_up(const Eigen::Vector3d& up);
  void set_view(View view);

  // `eye` and `target` must differ.
  void look_at(const Eigen::Vector3d& eye, const Eigen::Vector3d& target);

  // Moves, without turning, so that the points span `fill` of the picture's width or height.
  void frame(std::span<const Eigen::Vector3d> points, double fill);
  // The same, but with `target` in the middle of the picture.
  void frame_around(const Eigen::Vector3d& target, std::span<const Eigen::Vector3d> points,
                    double fill);

  void orbit(double azimuth_rad, double elevation_rad);
  // Carries what is at the target's depth across the picture by this much.
  void pan(const Eigen::Vector2d& ndc_shift);
  void carry(const Eigen::Vector3d& world_shift) { target_ += world_shift; }
  // Multiplies the distance, keeping what is at `ndc` where it is.
  void zoom(double factor, const Eigen::Vector2d& ndc);

  [[nodiscard]] const Eigen::Vector3d& target() const { return target_; }
  [[nodiscard]] double distance() const { return distance_; }
  [[nodiscard]] double free_width() const { return free_width_; }
  [[nodiscard]] bool orthographic() const { return orthographic_; }
  [[nodiscard]] Eigen::Isometry3d world_from_eye() const;
  [[nodiscard]] Eigen::Matrix4d clip_from_world() const;
  [[nodiscard]] Eigen::Vector2d ndc_from_world(const Eigen::Vector3d& point) const;
  // From the plane of the eye into the scene, with a unit direction.
  [[nodiscard]] Ray ray_through(const Eigen::Vector2d& ndc) const;

 private:
  [[nodiscard]] Eigen::Matrix3d orientation() const;
  // Half the picture's width and height, one unit from the eye.
  [[nodiscard]] Eigen::Vector2d half_extent() const;
  [[nodiscard]] Eigen::Vector2d filled_half_extent(double fill) const;
  [[nodiscard]] Eigen::Vector3d offset_from_target(const Eigen::Vector2d& ndc) const;
  [[nodiscard]] Eigen::Matrix4d clip_from_eye() const;
  void set_distance(double distance);

  Eigen::Matrix3d world_from_orbit_;
  double scene_size_;
  Eigen::Vector3d target_ = Eigen::Vector3d::Zero();
  double distance_;
  double azimuth_rad_ = 0;  // From the front, counter-clockwise seen from above.
  double elevation_rad_ = 0;
  double aspect_ = 1;
  double free_width_ = 1;
  bool orthographic_ = false;
};

}  // namespace rigcast::viewer
