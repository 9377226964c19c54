#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/ik/constraints/clearance_row.h"
#include "common/ik/problem.h"
#include "common/kinematics/subtree.h"

namespace rigcast::ik {

// The part of a skeleton that a problem involves, found in time proportional to that part.
class Selection {
 public:
  void choose(const Skeleton& skeleton, const Problem& problem);

  // The independent joints that may move, in order.
  [[nodiscard]] std::span<const int> joints() const { return joints_; }
  // The nodes that goals look at, with all their ancestors, in order.
  [[nodiscard]] std::span<const int> nodes() const { return nodes_; }

  // The rows of each loop that has such a joint. All its joints may then move.
  [[nodiscard]] std::span<const Goal> loops() const { return loops_; }

  // Adds clearance rows to the floor's, which are all that choose() leaves. No joint moves for the
  // sake of these.
  void keep_clear(const Skeleton& skeleton, std::span<const ClearanceRow> rows);
  [[nodiscard]] std::span<const ClearanceRow> clearances() const { return clearances_; }
  [[nodiscard]] std::span<const ClearanceRow> floor_rows() const {
    return clearances().first(floor_rows_);
  }

  // Whether the anatomy's root is among the joints only so that the body can be set on the floor.
  [[nodiscard]] bool stands() const { return stands_; }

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
  void number_nodes();
  void mark_above_roots(const Skeleton& skeleton);
  void call_on_path(const Skeleton& skeleton, const Problem& problem, int goal_index, int node);
  void call_on_unless_above_root(const Skeleton& skeleton, const Problem& problem, int joint);
  void call_on(const Skeleton& skeleton, const Problem& problem, int joint);
  void call_on_loops(const Skeleton& skeleton, const Problem& problem);
  void hold_helpers_still(const Skeleton& skeleton, const Problem& problem);
  void call_on_root_to_stand(const Options& options);
  void add_floor_rows(const Skeleton& skeleton, const Problem& problem);

  std::uint64_t round_ = 0;
  std::vector<NodeMark> node_marks_;
  std::vector<JointMark> joint_marks_;
  std::vector<int> nodes_;
  std::vector<int> joints_;
  std::vector<Goal> loops_;
  std::vector<ClearanceRow> clearances_;
  std::size_t floor_rows_ = 0;
  bool stands_ = false;
};

// A follower's leader; any other joint itself.
inline int independent_joint(const Skeleton& skeleton, int joint) {
  const int leader = skeleton.joints[joint].leader;
  return leader < 0 ? joint : leader;
}

}  // namespace rigcast::ik
