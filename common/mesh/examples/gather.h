#pragma once

#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/mesh/examples/examples.h"

// Example shapes from what a rig holds. Vertices are numbered through the primitives in turn.
namespace rigcast::mesh_ik {

// One primitive of one of a node's shapes. The skeleton owns what it points to.
struct PlacedPrimitive {
  int node = 0;
  const Shape* shape = nullptr;
  int index = 0;  // Into the mesh's primitives, and MeshShape::materials.
  const Primitive* primitive = nullptr;
};

// Those of every visible mesh that has its data, in the order of their nodes.
std::vector<PlacedPrimitive> visible_primitives(const Skeleton& skeleton);

// The visible primitives as one mesh in world coordinates: morphed, skinned or carried by their
// nodes, at rest and in each pose. Throws if there are none, or past a limit.
Examples examples_from_poses(const Skeleton& skeleton, std::span<const Pose> poses);

// The rest pose with the clip played over it.
Pose pose_at(const Skeleton& skeleton, const SkeletonClip& clip, double time_s);

// `count` poses at even steps from the clip's start. The last is a step short of the end, where a
// loop repeats its start.
std::vector<Pose> poses_through(const Skeleton& skeleton, const SkeletonClip& clip, int count);

}  // namespace rigcast::mesh_ik
