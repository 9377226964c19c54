#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <span>
#include <vector>

#include "kinematics/skeleton.h"
#include "scene/display.h"
#include "scene/draw_list.h"
#include "scene/scene.h"
#include "scene/stage.h"

namespace rigcast::viewer {

// Everything that a picture shows. A change of camera alone needs no new one.
struct PosedScene {
  std::shared_ptr<const Skeleton> skeleton;  // Owns the materials. Null leaves an empty stage.
  std::vector<Eigen::Affine3d> world_from_node;
  DrawList draws;
  std::vector<Eigen::Vector3d> hull;  // Points whose convex hull holds the rig.
  Stage stage;
  Display display;
};

PosedScene pose_scene(const Scene& scene, std::span<const double> pose, const Display& display);

// Points around a node and all that hangs from it.
std::vector<Eigen::Vector3d> subtree_hull(const PosedScene& posed, int node);

}  // namespace rigcast::viewer
