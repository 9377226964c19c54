#include "common/ik/mechanism/selection.h"

#include <algorithm>
#include <bitset>
#include <ranges>

#include "common/base/error.h"
#include "common/ik/anatomy.h"
#include "common/ik/constraints/acceptance.h"
#include "common/ik/constraints/loop_rows.h"
#include "common/ik/constraints/motion_caps.h"
#include "common/ik/style/latent_map.h"
#include "common/kinematics/mass.h"
#include "common/model/limits.h"

namespace rigcast::ik {
namespace {

// Visits the nodes whose joints, and whose ancestors' joints, a goal would have move.
template <class Visit>
void for_each_pulled_node(const Skeleton& skeleton, const Goal& goal, Visit visit) {
  if (subject_of(goal) == GoalSubject::kMasses) {
    for_each_mass(skeleton, goal.node, visit);
  } else {
    visit(goal.node);
  }
  visit(goal.reference);
}

// Visits the joints that a posture, a style or the anatomy has a view on.
template <class Visit>
void for_each_preferred_joint(const Options& options, Visit visit) {
  for (const int joint : options.posture.joints) visit(joint);
  for (const StyleUse& use : options.styles) {
    for (const int joint : style::styled_joints(*use.prior)) visit(joint);
  }
  if (!options.natural || !options.styles.empty() || keeps_seed(options)) return;
  for (const JointRange& range : options.anatomy->ranges) {
    if (range.relaxes_unasked) visit(range.joint);
  }
}

bool needs_soles(const Options& options) {
  return options.floor_height || (options.natural && !options.styles.empty());
}

bool root_may_move(const Problem& problem, const SkeletonJoint& root) {
  if (problem.options.root_motion) return *problem.options.root_motion;
  return root.name == kFloatingBase || std::ranges::any_of(problem.goals, [&](const Goal& goal) {
           return goal.node == root.node;
         });
}

}  // namespace

void Selection::choose(const Skeleton& skeleton, const Problem& problem) {
  ++round_;
  if (node_marks_.size() < skeleton.nodes.size()) node_marks_.resize(skeleton.nodes.size());
  if (joint_marks_.size() < skeleton.joints.size()) joint_marks_.resize(skeleton.joints.size());
  nodes_.clear();
  joints_.clear();
  loops_.clear();
  clearances_.clear();
  floor_rows_ = 0;
  stands_ = false;

  for (const Goal& goal : problem.goals) {
    for_each_pulled_node(skeleton, goal, [&](int node) { look_at(skeleton, node); });
    for (const int node : nodes_of(skeleton, goal).observed) look_at(skeleton, node);
  }
  for_each_preferred_joint(problem.options,
                           [&](int joint) { look_at(skeleton, skeleton.joints[joint].node); });
  for (const SkeletonLoop& loop : skeleton.loops) {
    look_at(skeleton, loop.node);
    look_at(skeleton, loop.other_node);
  }
  if (needs_soles(problem.options)) {
    for (const Sole& sole : problem.options.anatomy->soles) {
      for (const Sole::Point& point : sole.points) look_at(skeleton, point.node);
    }
  }
  number_nodes();
  mark_above_roots(skeleton);

  // A joint that is marked but not listed can be called on no more.
  for (const JointSetting& setting : problem.options.joints) {
    if (setting.locked) joint_marks_[independent_joint(skeleton, setting.joint)] = {round_};
  }
  if (problem.options.natural) hold_helpers_still(skeleton, problem);
  for (int index = 0; index < std::ssize(problem.goals); ++index) {
    for_each_pulled_node(skeleton, problem.goals[index],
                         [&](int node) { call_on_path(skeleton, problem, index, node); });
  }
  for_each_preferred_joint(problem.options,
                           [&](int joint) { call_on_unless_above_root(skeleton, problem, joint); });
  if (problem.options.natural) call_on_root_to_stand(problem.options);
  if (problem.options.floor_height) add_floor_rows(skeleton, problem);
  if (!skeleton.loops.empty()) call_on_loops(skeleton, problem);

  std::ranges::sort(joints_);
  int dofs = 0;
  for (int slot = 0; slot < std::ssize(joints_); ++slot) {
    joint_marks_[joints_[slot]].slot = slot;
    dofs += skeleton.joints[joints_[slot]].dofs;
  }
  const bool is_dense = problem.options.natural || !problem.options.styles.empty();
  const int most_dofs = is_dense ? kMaxStyledDofs : kMaxMovingDofs;
  if (dofs > most_dofs) {
    fail(ErrorCode::kResourceExhausted,
         "the goals would move {} degrees of freedom and the most is {}; stop their chains sooner",
         dofs, most_dofs);
  }
}

void Selection::keep_clear(const Skeleton& skeleton, std::span<const ClearanceRow> rows) {
  clearances_.resize(floor_rows_);
  clearances_.insert(clearances_.end(), rows.begin(), rows.end());
  for (const ClearanceRow& row : rows) {
    look_at(skeleton, row.node);
    look_at(skeleton, row.other_node);
  }
  number_nodes();
}

void Selection::number_nodes() {
  std::ranges::sort(nodes_);
  for (int slot = 0; slot < std::ssize(nodes_); ++slot) node_marks_[nodes_[slot]].slot = slot;
}

void Selection::look_at(const Skeleton& skeleton, int node) {
  for (; node >= 0 && node_marks_[node].round != round_; node = skeleton.nodes[node].parent) {
    node_marks_[node] = {round_};
    nodes_.push_back(node);
  }
}

void Selection::mark_above_roots(const Skeleton& skeleton) {
  for (const int index : std::views::reverse(nodes_)) {
    const SkeletonNode& node = skeleton.nodes[index];
    const bool is_root = node.joint >= 0 && skeleton.joints[node.joint].motion_root;
    if (node.parent >= 0 && (is_root || node_marks_[index].above_root)) {
      node_marks_[node.parent].above_root = true;
    }
  }
}

void Selection::call_on_path(const Skeleton& skeleton, const Problem& problem, int goal_index,
                             int node) {
  const Goal& goal = problem.goals[goal_index];
  // A goal on a node stops at the first motion root on its own way up, whatever other goals there
  // are. Masses lie all over the rig, so they stay below every root.
  const bool on_masses = subject_of(goal) == GoalSubject::kMasses;
  for (bool past_root = false; node >= 0 && !past_root; node = skeleton.nodes[node].parent) {
    const bool holds_subject =
        goal.node >= 0 ? is_within(skeleton, goal.node, node)
                       : node == 0 && skeleton.nodes[0].subtree_end == std::ssize(skeleton.nodes);
    // A joint that carries both the subject and its reference changes nothing between them.
    if (holds_subject && is_within(skeleton, goal.reference, node)) return;
    NodeMark& mark = node_marks_[node];
    if (mark.last_goal == goal_index || (on_masses && mark.above_root)) return;
    mark.last_goal = goal_index;
    if (is_within(skeleton, goal.stop_node, node)) return;
    if (skeleton.nodes[node].joint < 0) continue;

    const int own = skeleton.nodes[node].joint;
    past_root = skeleton.joints[own].motion_root;
    const int joint = independent_joint(skeleton, own);
    if (is_within(skeleton, goal.stop_node, skeleton.joints[joint].node)) continue;
    if (joint == own) {
      call_on(skeleton, problem, joint);
    } else {
      call_on_unless_above_root(skeleton, problem, joint);
    }
  }
}

void Selection::call_on_unless_above_root(const Skeleton& skeleton, const Problem& problem,
                                          int joint) {
  const NodeMark& place = node_marks_[skeleton.joints[joint].node];
  if (place.round != round_ || !place.above_root) call_on(skeleton, problem, joint);
}

void Selection::call_on(const Skeleton& skeleton, const Problem& problem, int joint) {
  if (joint_marks_[joint].round == round_) return;
  joint_marks_[joint] = {round_};
  const SkeletonJoint& description = skeleton.joints[joint];
  if (description.dofs == 0 || (description.motion_root && !root_may_move(problem, description))) {
    return;
  }
  joint_marks_[joint].slot = static_cast<int>(joints_.size());
  joints_.push_back(joint);
}

// Loops share joints, so one that is drawn in may draw in others.
void Selection::call_on_loops(const Skeleton& skeleton, const Problem& problem) {
  std::bitset<kMaxLoops> taken;
  const auto moves = [&](int joint) { return joint_slot(joint) >= 0; };
  for (std::size_t index = 0; index < skeleton.loops.size();) {
    const SkeletonLoop& loop = skeleton.loops[index];
    if (taken[index] ||
        !(problem.options.closes_every_loop || std::ranges::any_of(loop.joints, moves))) {
      ++index;
      continue;
    }
    taken[index] = true;
    loops_.push_back(loop_rows(loop));
    for (const int joint : loop.joints) call_on(skeleton, problem, joint);
    index = 0;
  }
}

void Selection::hold_helpers_still(const Skeleton& skeleton, const Problem& problem) {
  const std::vector<int>& preferred = problem.options.posture.joints;
  for (const int joint : problem.options.anatomy->still_joints) {
    const bool is_asked_for =
        std::ranges::count(problem.goals, skeleton.joints[joint].node, &Goal::node) > 0 ||
        std::ranges::count(preferred, joint) > 0;
    if (!is_asked_for) joint_marks_[joint] = {round_};
  }
}

// A style poses the legs whatever the height of the hips, so the hips have to follow.
void Selection::call_on_root_to_stand(const Options& options) {
  const int root = options.anatomy->root_joint;
  const auto locks_root = [&](const JointSetting& setting) {
    return setting.joint == root && setting.locked;
  };
  stands_ = !options.styles.empty() && root >= 0 && joint_slot(root) < 0 &&
            options.root_motion.value_or(true) && !has_caps(options) &&
            std::ranges::none_of(options.joints, locks_root);
  if (!stands_) return;
  joint_marks_[root] = {round_, static_cast<int>(joints_.size())};
  joints_.push_back(root);
}

void Selection::add_floor_rows(const Skeleton& skeleton, const Problem& problem) {
  const Options& options = problem.options;
  for (const Sole& sole : options.anatomy->soles) {
    const auto carries_sole = [&](int joint) {
      return is_within(skeleton, sole.points.back().node, skeleton.joints[joint].node);
    };
    if (std::ranges::none_of(joints_, carries_sole)) continue;
    for (const int joint : sole.leg_joints) call_on(skeleton, problem, joint);
    for (const Sole::Point& point : sole.points) {
      clearances_.push_back({.node = point.node,
                             .point_in_node = point.in_node,
                             .normal_in_other = options.anatomy->up,
                             .offset = *options.floor_height + point.radius,
                             .tolerance = position_tolerance(skeleton, options)});
    }
  }
  floor_rows_ = clearances_.size();
}

}  // namespace rigcast::ik
