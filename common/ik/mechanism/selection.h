#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ik/problem.h"

namespace rigcast::ik {

// Whether `node` is `ancestor` or lies below it. The world, -1, lies below nothing.
inline bool is_within(const Skeleton& skeleton, int node, int ancestor) {
  return node >= ancestor && node < skeleton.nodes[ancestor].subtree_end;
}

// The part of a skeleton that a problem involves, found in time proportional to that part.
class Selection {
 public:
  void choose(const Skeleton& skeleton, const Problem& problem);

  // The independent joints that may move, in order.
  [[nodiscard]] std::span<const int> joints() const { return joints_; }
  // The nodes that goals look at, with all their ancestors, in order.
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }

  // Where a joint or a node is in those lists. -1 for a joint that stays still.
  [[nodiscard]] int joint_slot(int joint) const {
    return joint_marks_[joint].round == round_ ? joint_marks_[joint].slot : -1;
  }
  [[nodiscard]] int node_slot(int node) const { return node_marks_[node].slot; }

 private:
  // Marks from an earlier round count as blank, which spares clearing them.
  struct NodeMark {
    std::uint64_t round = 0;
    int slot = -1;
    int last_goal = -1;
    bool above_root = false;
  };
  struct JointMark {
    std::uint64_t round = 0;
    int slot = -1;
  };

  void look_at(const Skeleton& skeleton, int node);
  void mark_above_roots(const Skeleton& skeleton);
  void call_on_path(const Skeleton& skeleton, const Problem& problem, int goal_index, int node);
  void call_on(const Skeleton& skeleton, const Problem& problem, int joint);

  std::uint64_t round_ = 0;
  std::vector<NodeMark> node_marks_;
  std::vector<JointMark> joint_marks_;
  std::vector<int> nodes_;
  std::vector<int> joints_;
};

// A follower's leader; any other joint itself.
inline int independent_joint(const Skeleton& skeleton, int joint) {
  const int leader = skeleton.joints[joint].leader;
  return leader < 0 ? joint : leader;
}

}  // namespace rigcast::ik
