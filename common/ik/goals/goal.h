#pragma once

#include <variant>

#include "common/ik/goals/aim_goal.h"
#include "common/ik/goals/align_goal.h"
#include "common/ik/goals/center_of_mass_goal.h"
#include "common/ik/goals/kind.h"
#include "common/ik/goals/pole_goal.h"
#include "common/ik/goals/pose_goal.h"

namespace rigcast::ik {

template <IsGoalKind... Kinds>
using OneGoalKindOf = std::variant<Kinds...>;

using GoalKind = OneGoalKindOf<PoseGoal, AimGoal, AlignGoal, PoleGoal, CenterOfMassGoal>;

struct Goal {
  int node = -1;
  GoalKind kind;
  int reference = -1;  // The node in whose coordinates the target is given; -1 is the world.
  int stop_node = -1;  // The goal calls on no joint at or above this ancestor.
  double weight = 1;   // Of its squared error, against goals of the same priority.
  int priority = 0;    // A goal never worsens one with a smaller number.
};

// What the goal's kind states; see kind.h.
GoalSubject subject_of(const Goal& goal);
GoalBlocks blocks_of(const Goal& goal);
GoalNodes nodes_of(const Skeleton& skeleton, const Goal& goal);
GoalTargets targets_of(Goal& goal);
GoalSlack slack_of(Goal& goal);
GoalReach reach_of(const Goal& goal);

// Whether a solver that was prepared for one goal serves for the other.
bool have_equal_cache_keys(const Goal& a, const Goal& b);

// Throws unless the goal's nodes and numbers make sense.
void check_goal(const Skeleton& skeleton, const Goal& goal);

}  // namespace rigcast::ik
