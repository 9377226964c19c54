#pragma once

#include <Eigen/Geometry>
#include <map>
#include <memory>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/model/marker.h"
#include "viewer/scene/surface.h"
#include "viewer/scene/surface_library.h"

namespace rigcast::viewer {

// One primitive of one shape. Materials index Rig::materials, or are -1.
struct Drawable {
  SurfacePtr surface;
  Eigen::Affine3d node_from_surface;
  int shape_material = -1;
  int mesh_material = -1;  // Shows only if the shape and the nodes above it name none.
  bool collision = false;
  // For a deformable mesh alone: its surface at rest, and which of its primitives this is.
  SurfacePtr at_rest;
  std::size_t primitive = 0;
};

struct SceneNode {
  std::vector<Drawable> drawables;
  bool bare = false;  // Nothing else shows where this node is, so it is drawn as a bone.
};

// What to draw in place of deformable meshes, by node.
using DrapedMeshes = std::map<int, std::shared_ptr<const Mesh>>;

// What can be worked out about a rig's looks before its pose is known.
struct Scene {
  std::shared_ptr<const Skeleton> skeleton;
  std::vector<SceneNode> nodes;  // For each of the skeleton's.
  DrapedMeshes draped;           // Those that `nodes` show; see draping.h.
  MarkerPtrs markers;
};

Scene build_scene(std::shared_ptr<const Skeleton> skeleton, SurfaceLibrary& library);

}  // namespace rigcast::viewer
