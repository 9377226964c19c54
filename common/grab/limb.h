#pragma once

#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::grab {

// The node's joint or, if that is fixed or missing, the nearest moving one above. -1 if none.
int carrying_joint(const Skeleton& skeleton, int node);

// What should give way when a node is pulled.
struct Limb {
  bool whole_body = false;          // The node is part of a motion root, which is then to move.
  bool foot = false;                // The node's origin is an ankle.
  std::vector<int> planted_joints;  // Another leg hangs from them, so they must not move.
  std::vector<int> trunk_joints;    // They carry other limbs too, and so should move last.
};

// Only a body under a motion root has a trunk and legs. Its feet are what is lowest at rest.
Limb find_limb(const Skeleton& skeleton, int node);

}  // namespace rigcast::grab
