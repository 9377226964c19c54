#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "viewer/scene/posed_scene.h"

namespace rigcast::viewer {

inline Node node_at(std::string name, std::string parent, const Eigen::Vector3d& position,
                    std::vector<Shape> shapes = {}) {
  return {.name = std::move(name),
          .parent = std::move(parent),
          .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(position)),
          .shapes = std::move(shapes)};
}

inline Scene scene_of(Rig rig, SurfaceLibrary& library) {
  return build_scene(std::make_shared<const Skeleton>(compile(std::move(rig))), library);
}

inline PosedScene at_rest(Rig rig, const Display& display = {}) {
  SurfaceLibrary library;
  const Scene scene = scene_of(std::move(rig), library);
  return pose_scene(scene, scene.skeleton->rest_pose, display);
}

}  // namespace rigcast::viewer
