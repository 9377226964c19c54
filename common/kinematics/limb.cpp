#include "common/kinematics/limb.h"

#include "common/kinematics/fk.h"

namespace rigcast {
namespace {

bool apart_from_parent(const Skeleton& skeleton, int node) {
  return !parent_from_node(skeleton, skeleton.rest_pose, node).translation().isZero(1e-9);
}

}  // namespace

LimbEnds limb_ends(const Skeleton& skeleton, int node, LimbEnds given) {
  for (int at = node; given.upper_node < 0 && at >= 0; at = skeleton.nodes[at].parent) {
    if (apart_from_parent(skeleton, at)) given.upper_node = skeleton.nodes[at].parent;
  }
  for (int at = node + 1; given.lower_node < 0 && at < skeleton.nodes[node].subtree_end; ++at) {
    if (apart_from_parent(skeleton, at)) given.lower_node = at;
  }
  return given;
}

}  // namespace rigcast
