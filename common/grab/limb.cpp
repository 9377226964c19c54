#include "common/grab/limb.h"

#include <algorithm>

#include "common/kinematics/fk.h"

namespace rigcast::grab {
namespace {

// As fractions of a body's extent. A shorter branch is a finger or a toe.
constexpr double kShortestLimb = 0.15;
// As a fraction of its height.
constexpr double kHighestFoot = 0.12;

int motion_root_above(const Skeleton& skeleton, int node) {
  for (; node >= 0; node = skeleton.nodes[node].parent) {
    const int joint = skeleton.nodes[node].joint;
    if (joint >= 0 && skeleton.joints[joint].motion_root) break;
  }
  return node;
}

enum class Branch { kNone, kLimb, kLeg };

// The proportions of a body at rest.
class Proportions {
 public:
  Proportions(const Skeleton& skeleton, int root) : up_(up_vector(skeleton.rig->up_axis)) {
    forward_kinematics(skeleton, skeleton.rest_pose, world_from_node_);
    for (int node = root; node < skeleton.nodes[root].subtree_end; ++node) {
      bounds_.extend(world_from_node_[node].translation());
    }
  }

  [[nodiscard]] bool is_low(int node) const {
    return up_.dot(world_from_node_[node].translation()) <
           up_.dot(bounds_.min() + kHighestFoot * bounds_.sizes());
  }

  // What the nodes from `begin` to `end`, which hang from `fork`, amount to.
  [[nodiscard]] Branch branch(int fork, int begin, int end) const {
    const double shortest_limb = kShortestLimb * bounds_.diagonal().norm();
    Branch found = Branch::kNone;
    for (int node = begin; node < end; ++node) {
      const Eigen::Vector3d place = world_from_node_[node].translation();
      if ((place - world_from_node_[fork].translation()).norm() < shortest_limb) continue;
      if (is_low(node)) return Branch::kLeg;
      found = Branch::kLimb;
    }
    return found;
  }

 private:
  Eigen::Vector3d up_;
  std::vector<Eigen::Affine3d> world_from_node_;
  Eigen::AlignedBox3d bounds_;
};

}  // namespace

int carrying_joint(const Skeleton& skeleton, int node) {
  for (; node >= 0; node = skeleton.nodes[node].parent) {
    const int joint = skeleton.nodes[node].joint;
    if (joint >= 0 && skeleton.joints[joint].kind != JointKind::kFixed) return joint;
  }
  return -1;
}

Limb find_limb(const Skeleton& skeleton, int node) {
  const int root = motion_root_above(skeleton, node);
  if (root < 0) return {};
  if (carrying_joint(skeleton, node) == skeleton.nodes[root].joint) return {.whole_body = true};

  const Proportions proportions(skeleton, root);
  const int parent = skeleton.nodes[node].parent;
  Limb limb{.foot = parent > root && proportions.is_low(node) && !proportions.is_low(parent)};
  Branch greatest = Branch::kNone;
  for (int child = node; skeleton.nodes[child].parent > root;
       child = skeleton.nodes[child].parent) {
    const int fork = skeleton.nodes[child].parent;
    if (greatest != Branch::kLeg) {
      greatest = std::max({greatest, proportions.branch(fork, fork + 1, child),
                           proportions.branch(fork, skeleton.nodes[child].subtree_end,
                                              skeleton.nodes[fork].subtree_end)});
    }
    const int joint = skeleton.nodes[fork].joint;
    if (greatest == Branch::kNone || joint < 0 || skeleton.joints[joint].dofs == 0) continue;
    (greatest == Branch::kLeg ? limb.planted_joints : limb.trunk_joints).push_back(joint);
  }
  return limb;
}

}  // namespace rigcast::grab
