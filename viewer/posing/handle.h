#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "common/model/joint.h"
#include "viewer/posing/viewport_camera.h"

// The parts of a gizmo: where they lie, and what a pointer that holds one asks for.
namespace rigcast::viewer {

inline constexpr double kDotRadiusPt = 11;
inline constexpr double kRingRadiusPt = 58;
inline constexpr double kArrowLengthPt = 92;

// In the world. It keeps its size on the screen.
struct Handle {
  enum class Shape {
    kDot,    // Moves in the view plane.
    kArrow,  // Moves along the axis.
    kRing,   // Turns about the axis.
  };

  Shape shape = Shape::kDot;
  Eigen::Vector3d origin = Eigen::Vector3d::Zero();
  Eigen::Vector3d axis = Eigen::Vector3d::UnitZ();  // Of unit length.
  Eigen::Vector3d zero_direction =
      Eigen::Vector3d::UnitX();  // A ring's angle 0: square to the axis.
  Range travel;                  // How far it may go from where it is, in radians or as a length.
};

// The part of a ring between two angles from its zero direction, on the screen.
std::vector<Eigen::Vector2d> ring_arc(const Handle& ring, const ViewportCamera& camera,
                                      double from_rad, double to_rad);

// One place for a dot, two for an arrow, a loop for a ring. Empty if it is behind the eye, and for
// an arrow that points too nearly at the eye to be used.
std::vector<Eigen::Vector2d> screen_path(const Handle& handle, const ViewportCamera& camera);

// How far the pointer is from the handle; unset if too far to take it. A dot beats any line.
std::optional<double> pointer_distance_pt(const Handle& handle, const ViewportCamera& camera,
                                          const Eigen::Vector2d& pointer);

// Since a handle was taken.
struct HandleMotion {
  Eigen::Vector3d shift = Eigen::Vector3d::Zero();
  double turn_rad = 0;  // About the axis. It counts whole turns.
};

class HandleTracker {
 public:
  HandleTracker(Handle handle, ViewportCamera camera, const Eigen::Vector2d& pointer);

  HandleMotion follow(const Eigen::Vector2d& pointer);

 private:
  [[nodiscard]] std::optional<double> along_axis(const Eigen::Vector2d& pointer) const;
  [[nodiscard]] std::optional<double> about_axis(const Eigen::Vector2d& pointer) const;

  Handle handle_;
  ViewportCamera camera_;
  Eigen::Vector2d start_;
  std::optional<double> last_angle_rad_;
  HandleMotion motion_;
};

}  // namespace rigcast::viewer
