#include "ik/selection.h"

#include <algorithm>
#include <ranges>

#include "ik/goals.h"
#include "model/error.h"
#include "style/latent_map.h"

namespace rigcast::ik {
namespace {

// Visits the nodes whose joints, and whose ancestors' joints, a goal would have move.
template <class Visit>
void for_each_pulled_node(const Skeleton& skeleton, const Goal& goal, Visit visit) {
  if (std::holds_alternative<CenterOfMassGoal>(goal.kind)) {
    for_each_mass(skeleton, goal.node, visit);
  } else {
    visit(goal.node);
  }
  visit(goal.reference);
}

// Visits the joints that a posture or a style has a view on.
template <class Visit>
void for_each_preferred_joint(const Options& options, Visit visit) {
  for (const int joint : options.posture.joints) visit(joint);
  for (const StyleUse& use : options.styles) {
    for (const int joint : style::styled_joints(*use.prior)) visit(joint);
  }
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

  for (const Goal& goal : problem.goals) {
    for_each_pulled_node(skeleton, goal, [&](int node) { look_at(skeleton, node); });
    if (const auto* pole = std::get_if<PoleGoal>(&goal.kind)) {
      const LimbEnds ends = limb_ends(skeleton, goal.node, *pole);
      look_at(skeleton, ends.upper_node);
      look_at(skeleton, ends.lower_node);
    }
  }
  for_each_preferred_joint(problem.options,
                           [&](int joint) { look_at(skeleton, skeleton.joints[joint].node); });
  std::ranges::sort(nodes_);
  for (int slot = 0; slot < std::ssize(nodes_); ++slot) node_marks_[nodes_[slot]].slot = slot;
  mark_above_roots(skeleton);

  // A joint that is marked but not listed can be called on no more.
  for (const JointSetting& setting : problem.options.joints) {
    if (setting.locked) joint_marks_[independent_joint(skeleton, setting.joint)] = {round_};
  }
  for (int index = 0; index < std::ssize(problem.goals); ++index) {
    for_each_pulled_node(skeleton, problem.goals[index],
                         [&](int node) { call_on_path(skeleton, problem, index, node); });
  }
  for_each_preferred_joint(problem.options, [&](int joint) { call_on(skeleton, problem, joint); });

  std::ranges::sort(joints_);
  int dofs = 0;
  for (int slot = 0; slot < std::ssize(joints_); ++slot) {
    joint_marks_[joints_[slot]].slot = slot;
    dofs += skeleton.joints[joints_[slot]].dofs;
  }
  const int most_dofs = problem.options.styles.empty() ? kMaxMovingDofs : kMaxStyledDofs;
  if (dofs > most_dofs) {
    fail(ErrorCode::kResourceExhausted,
         "the goals would move {} degrees of freedom and the most is {}; stop their chains sooner",
         dofs, most_dofs);
  }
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
  for (; node >= 0; node = skeleton.nodes[node].parent) {
    const bool holds_subject =
        goal.node >= 0 ? is_within(skeleton, goal.node, node)
                       : node == 0 && skeleton.nodes[0].subtree_end == std::ssize(skeleton.nodes);
    // A joint that carries both the subject and its reference changes nothing between them.
    if (holds_subject && is_within(skeleton, goal.reference, node)) return;
    NodeMark& mark = node_marks_[node];
    if (mark.last_goal == goal_index || mark.above_root) return;
    mark.last_goal = goal_index;
    if (is_within(skeleton, goal.stop_node, node)) return;
    if (skeleton.nodes[node].joint < 0) continue;

    const int joint = independent_joint(skeleton, skeleton.nodes[node].joint);
    if (!is_within(skeleton, goal.stop_node, skeleton.joints[joint].node)) {
      call_on(skeleton, problem, joint);
    }
  }
}

void Selection::call_on(const Skeleton& skeleton, const Problem& problem, int joint) {
  if (joint_marks_[joint].round == round_) return;
  joint_marks_[joint] = {round_};
  const SkeletonJoint& description = skeleton.joints[joint];
  const NodeMark& place = node_marks_[description.node];
  if (description.dofs == 0 || (place.round == round_ && place.above_root)) return;
  if (!description.motion_root || root_may_move(problem, description)) joints_.push_back(joint);
}

}  // namespace rigcast::ik
