#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/wire/rig_text.h"
#include "viewer/posing/draggable.h"
#include "viewer/posing/viewport_camera.h"
#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

inline ViewportCamera camera_from(const Eigen::Vector3d& eye, bool orthographic = false) {
  ViewportCamera camera{OrbitCamera(), {800, 600}};
  camera.orbit.set_aspect(800.0 / 600);
  camera.orbit.set_orthographic(orthographic);
  camera.orbit.look_at(eye, Eigen::Vector3d::Zero());
  return camera;
}

// A rig, and everything that a PosingContext refers to.
struct PosingFixture {
  explicit PosingFixture(Rig rig)
      : skeleton(std::make_shared<const Skeleton>(compile(std::move(rig)))),
        scene(build_scene(skeleton, library)),
        pose(skeleton->rest_pose) {}
  explicit PosingFixture(std::string_view text) : PosingFixture(wire::parse_rig_text(text)) {}

  PosingContext context(bool fk = false) {
    posed = pose_scene(scene, pose, display);
    return {posed, pose, pins, locked, fk};
  }
  [[nodiscard]] int node(const std::string& name) const { return skeleton->node_index.at(name); }

  std::shared_ptr<const Skeleton> skeleton;
  SurfaceLibrary library;
  Scene scene;
  Pose pose;
  Display display;
  PosedScene posed;
  v1::PinList pins;
  std::set<std::string> locked;
};

}  // namespace rigcast::viewer
