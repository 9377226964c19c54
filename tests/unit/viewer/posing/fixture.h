#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "posing/grip.h"
#include "posing/lens.h"
#include "scene/posed_scene.h"
#include "wire/rig_text.h"

namespace rigcast::viewer {

inline Lens lens_from(const Eigen::Vector3d& eye, bool orthographic = false) {
  Lens lens{OrbitCamera(), {800, 600}};
  lens.camera.set_aspect(800.0 / 600);
  lens.camera.set_orthographic(orthographic);
  lens.camera.look_at(eye, Eigen::Vector3d::Zero());
  return lens;
}

// A rig, and all that a Puppet borrows.
struct PosingBench {
  explicit PosingBench(Rig rig)
      : skeleton(std::make_shared<const Skeleton>(compile(std::move(rig)))),
        scene(build_scene(skeleton, library)),
        pose(skeleton->rest_pose) {}
  explicit PosingBench(std::string_view text) : PosingBench(wire::parse_rig_text(text)) {}

  Puppet puppet(bool forward = false) {
    posed = pose_scene(scene, pose, display);
    return {posed, pose, pins, locked, forward};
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
