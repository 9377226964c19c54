#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "viewer/scene/camera/camera.h"
#include "viewer/scene/camera/input.h"
#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

struct NamedView {
  std::string_view name;
  char key;
  View view;
};

inline constexpr std::array<NamedView, 7> kViews{{
    {"default", '0', View::kThreeQuarter},
    {"front", '1', View::kFront},
    {"back", '2', View::kBack},
    {"left", '3', View::kLeft},
    {"right", '4', View::kRight},
    {"top", '7', View::kTop},
    {"bottom", '8', View::kBottom},
}};

// How much of the picture a framed rig spans. A window leaves it room to move, above the timeline.
inline constexpr double kWindowFill = 0.6;
inline constexpr double kScreenshotFill = 0.84;

// Where the camera starts. What is unset is chosen so that the rig is framed.
struct Viewpoint {
  std::optional<Eigen::Vector3d> eye;
  std::optional<Eigen::Vector3d> target;  // Default: the selected node, else the rig's middle.
  std::optional<Eigen::Vector3d> up;
  View view = View::kThreeQuarter;
  bool orthographic = false;
};

OrbitCamera place_camera(const PosedScene& scene, const Viewpoint& viewpoint, double aspect,
                         double fill, double free_width = 1);

// Moves a camera along with a body that a clip carries away, as motion capture does.
class CameraFollower {
 public:
  // Call for each new pose. The camera moves only if the pose was `played` from a clip, and the rig
  // has one body. Unless it is to follow `always`, it moves only to keep that body in view.
  void follow(const Skeleton& skeleton, std::span<const double> pose, bool played, bool always,
              OrbitCamera& camera);

 private:
  Eigen::Vector3d anchor_ = Eigen::Vector3d::Zero();
};

// Moves a camera by the pointer and keys.
class Navigation {
 public:
  // Returns whether the camera has changed.
  bool handle(const InputEvent& event, const PosedScene& scene, OrbitCamera& camera);

 private:
  std::optional<PointerPress> drag_;  // Its place follows the pointer.
};

}  // namespace rigcast::viewer
