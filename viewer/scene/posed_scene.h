#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "viewer/scene/display.h"
#include "viewer/scene/draw_list.h"
#include "viewer/scene/ground.h"
#include "viewer/scene/scene.h"

namespace rigcast::viewer {

struct PlacedMarker {
  std::shared_ptr<const Marker> marker;
  Eigen::Affine3d world_from_marker;
};

// Everything that a picture shows. A change of camera alone needs no new one.
struct PosedScene {
  std::shared_ptr<const Skeleton> skeleton;  // Owns the materials. Null shows only the ground.
  std::vector<Eigen::Affine3d> world_from_node;
  DrawList draws;
  std::vector<Eigen::Vector3d> hull;  // Points whose convex hull holds the rig.
  std::vector<PlacedMarker> markers;
  Ground ground;
  Display display;
};

PosedScene pose_scene(const Scene& scene, std::span<const double> pose, const Display& display);

// Appends points in the world whose convex hull holds the markers.
void append_marker_hull(const PosedScene& posed, std::vector<Eigen::Vector3d>& points);

// Points around a node and all that hangs from it.
std::vector<Eigen::Vector3d> subtree_hull(const PosedScene& posed, int node);

}  // namespace rigcast::viewer
