#pragma once

#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::collision {

// A free or planar joint says where a loose object is, and is no hinge between two links.
inline bool joins_nothing(const SkeletonJoint& joint) {
  return joint.dofs > 3 || joint.kind == JointKind::kPlanar;
}

// For each node, the node whose part brought it in, or -1. It goes by the names, which stay when an
// edit makes an instance's nodes the rig's own.
std::vector<int> instance_hosts(const Skeleton& skeleton);

// Which pairs of nodes are checked: all but those that are rigidly joined, those that the rig
// excludes, and those of one robot that have one joint between them. docs/collisions.md has the
// rule in full.
class PairRule {
 public:
  // It keeps a reference to the skeleton.
  PairRule(const Skeleton& skeleton, std::vector<int> hosts, const std::vector<bool>& is_solid);

  [[nodiscard]] bool checks(int node, int other_node) const;

  // The nearest node at or above this one whose joint can move, or -1.
  [[nodiscard]] int mover_of(int node) const { return node < 0 ? -1 : movers_[node]; }

 private:
  [[nodiscard]] bool is_hinged_on(int mover, int other_node) const;
  [[nodiscard]] bool is_looped_to(int mover, int other_node) const;

  const Skeleton& skeleton_;
  std::vector<int> hosts_;
  std::vector<int> movers_;
  std::vector<int> bodies_;  // The top of the nodes that fixed joints, as in a URDF, join it to.
  std::vector<int> bases_;   // The nearest such body that is solid, rigid with it, and its robot's.
};

}  // namespace rigcast::collision
