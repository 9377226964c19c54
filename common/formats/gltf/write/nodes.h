#pragma once

#include <span>
#include <vector>

#include "common/formats/gltf/write/document.h"

namespace rigcast::formats {

// A glTF node whose mesh has morph targets.
struct MorphedNode {
  int node = 0;
  int targets = 0;
};

// What a node of the skeleton has become.
struct GlbNode {
  int index = 0;          // Of the glTF node that has its name and its place in the world.
  Trs parent_from_joint;  // Less what a helper above it holds.
  std::vector<MorphedNode> morphed;  // Those that take its joint's weights.
  std::vector<MorphedNode> shaped;   // Those whose targets are a deformable mesh's keyed shapes.
};

// The transform of a glTF node that has a moving joint. Each of the three is an affine function of
// the same channel of a ball, free or character joint.
Trs glb_transform(const GlbNode& node, const SkeletonJoint& joint, std::span<const double> pose);

// Adds the hierarchy in the job's pose, and returns an entry for each node of the skeleton.
std::vector<GlbNode> add_glb_nodes(ExportJob& job, GlbDocument& document);

// Adds meshes, materials and skins, and fills in `morphed`.
void add_glb_shapes(ExportJob& job, GlbDocument& document, std::vector<GlbNode>& nodes);

void add_glb_clips(ExportJob& job, GlbDocument& document, const std::vector<GlbNode>& nodes);

}  // namespace rigcast::formats
