#pragma once

#include "common/kinematics/skeleton.h"

namespace rigcast {

// Whether `node` is `ancestor` or lies below it. The world, -1, lies below nothing.
inline bool is_within(const Skeleton& skeleton, int node, int ancestor) {
  return node >= ancestor && node < skeleton.nodes[ancestor].subtree_end;
}

}  // namespace rigcast
