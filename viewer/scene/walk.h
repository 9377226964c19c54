#pragma once

#include <span>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/kinematics/skeleton.h"
#include "viewer/scene/matrix_stack.h"

namespace rigcast::viewer {

// Calls visit(node, stack) for each node, depth first, with the node's transform and material on
// top of the stack. The open scopes are kept in a vector, since a rig may be deeper than the call
// stack allows.
template <class Visit>
void walk(const Skeleton& skeleton, std::span<const double> pose, Visit visit) {
  struct OpenNode {
    int subtree_end;
    MatrixStack::Scope scope;
  };
  MatrixStack stack;
  std::vector<OpenNode> open;
  for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
    while (!open.empty() && open.back().subtree_end <= node) open.pop_back();
    const SkeletonNode& entered = skeleton.nodes[node];
    const Eigen::Affine3d transform = parent_from_node(skeleton, pose, node);
    open.push_back(
        {entered.subtree_end, entered.source->keeps_materials
                                  ? stack.push_without_inheriting(transform, entered.material)
                                  : stack.push(transform, entered.material)});
    visit(node, stack);
  }
}

}  // namespace rigcast::viewer
