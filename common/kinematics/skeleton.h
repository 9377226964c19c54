#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/model/name_index.h"
#include "common/model/rig.h"

namespace rigcast {

// Every joint's numbers, packed as SkeletonJoint::offset and ::width say.
using Pose = std::vector<double>;

// Indices are -1 where there is nothing to point to.
struct SkeletonNode {
  std::string name;  // The full name, instance path included.
  int parent = -1;
  int subtree_end = 0;           // The node's descendants are those after it and before this index.
  int joint = -1;                // Into Skeleton::joints.
  int material = -1;             // Into Rig::materials: the node's own, not an inherited one.
  int skin = -1;                 // Into Skeleton::skins.
  const Node* source = nullptr;  // Shapes and mass. Instances of one part share it.
};

// A joint with full names, unit axes, `motion_root` settled, and `rest` filled in and normalised.
// Rotation limits are measured from `rest`, so only Skeleton::rest_pose is moved within limits.
struct SkeletonJoint : Joint {
  int node = 0;
  int offset = 0;      // Of its numbers in a pose. A follower has its leader's.
  int width = 0;       // 0 for a fixed joint or a follower.
  int dof_offset = 0;  // Of its entries in a step; see joint_motion.h. A follower has its leader's.
  int dofs = 0;        // 0 for a fixed joint or a follower.
  // For a follower, the independent joint at the head of its chain of mimics, with the couplings
  // multiplied out: value = leader_scale * pose[offset] + leader_shift. Others have -1, 1 and 0.
  int leader = -1;
  double leader_scale = 1;
  double leader_shift = 0;
  // Its own speed limits, narrowed so that its followers keep theirs too.
  SpeedLimits allowed_speed;
};

struct SkeletonSkin {
  std::vector<int> nodes;
  const Skin* source = nullptr;
};

struct SkeletonClip {
  std::string name;  // The full name: each instance of a part brings its own clips.
  const Clip* source = nullptr;
  std::vector<Slice> targets;  // Where each track writes in a pose. Empty if not fetched.
};

struct SkeletonLoop {
  std::string name;  // The full name, instance path included.
  int node = 0;
  int other_node = -1;  // -1 is the world.
  std::vector<int>
      joints;  // The independent joints that move one node against the other, in order.
  const Loop* source = nullptr;
};

// Indices of two nodes, the lower first.
using NodePair = std::pair<int, int>;

// A rig checked once and flattened, parents first and depth first. Immutable, so threads share it.
struct Skeleton {
  std::shared_ptr<const Rig> rig;  // Owns what the `source` pointers point to.

  std::vector<SkeletonNode> nodes;
  std::vector<Eigen::Affine3d> parent_from_joint;  // For each node.
  std::vector<SkeletonJoint> joints;               // In the order of their nodes.
  std::vector<SkeletonSkin> skins;
  std::vector<SkeletonClip> clips;
  std::vector<SkeletonLoop> loops;
  std::vector<NodePair> exclusions;  // Sorted, and each once.

  NameIndex node_index{"node"};
  NameIndex joint_index{"joint"};
  NameIndex material_index{"material"};
  NameIndex clip_index{"clip"};

  Pose rest_pose;
  int dofs = 0;
  // Around the nodes and the visible shapes that have data, in the world, at rest.
  Eigen::AlignedBox3d rest_bounds;
  // The length that tolerances, damping and cameras follow: Rig::size if given, else the diagonal
  // of `rest_bounds`, else 1.
  double size = 1;
};

// Checks the whole rig, in time linear in its size after instancing. Throws Error.
// Assets may lack their data; those that have it are taken to have passed their own validate().
Skeleton compile(Rig rig);

}  // namespace rigcast
