#pragma once

#include <string>
#include <vector>

#include "common/formats/fbx/motion/take.h"
#include "common/formats/fbx/placement.h"

// In a rig a node's transform is always its parent's times its own. FBX has two more ways to
// inherit scale: along the child's own axes (RrSs), and not at all (Rrs, Maya's "segment scale
// compensate"). In both, the child turns in its parent's frame without that frame's scale.
//
// Where that scale is alike on all axes, it commutes with the turn, and the child's own scale can
// make up for it. Elsewhere an extra node below the parent undoes it.
namespace rigcast::formats::fbx {

// What becomes one node of the rig.
struct Frame {
  enum class Kind {
    kPlain,
    kCompensating,   // Its scale is divided by its parent's.
    kUnscaled,       // The extra node. It has no model.
    kBelowUnscaled,  // Its translation and scale are multiplied by what the extra node undid.
  };

  Kind kind = Kind::kPlain;
  const Object* model = nullptr;
  std::string name;  // Unique.
  int parent = -1;
  // A frame's total scale is its own times the total scale of this ancestor, if it has one.
  int scale_source = -1;
  bool is_coarse_copy = false;  // It is in a group of levels of detail, and not in the first.

  Placement placement;
  // The properties as they were saved.
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Vector3d rotation_deg = Eigen::Vector3d::Zero();
  Eigen::Vector3d scaling = Eigen::Vector3d::Ones();
};

// Depth first. Cameras and lights that carry nothing are left out.
std::vector<Frame> read_hierarchy(const std::vector<Take>& takes, Job& job);

}  // namespace rigcast::formats::fbx
