#include "common/ik/constraints/acceptance.h"

#include <algorithm>

#include "common/kinematics/loops.h"
#include "common/kinematics/pose.h"

namespace rigcast::ik {
namespace {

// The outcome that a broken constraint forces on every goal, or kReached if none is broken.
Outcome judge_constraints(const Skeleton& skeleton, std::span<const int> joints, Answer& answer) {
  answer.open_loops.clear();
  if (!skeleton.loops.empty()) answer.open_loops = open_loops(skeleton, answer.pose);
  if (!answer.open_loops.empty()) return Outcome::kLoopOpen;
  if (answer.collides || answer.is_below_floor) return Outcome::kCollision;
  const auto is_within_limits = [&](int index) {
    const SkeletonJoint& joint = skeleton.joints[index];
    // On an arm the general test would add a thirtieth to a solve.
    if (joint.kind != JointKind::kRevolute) return within_limits(joint, answer.pose);
    const double angle_rad = answer.pose[joint.offset];
    return angle_rad >= joint.limits[0].lower && angle_rad <= joint.limits[0].upper;
  };
  return std::ranges::all_of(joints, is_within_limits) ? Outcome::kReached
                                                       : Outcome::kBlockedByLimits;
}

}  // namespace

double position_tolerance(const Skeleton& skeleton, const Options& options) {
  return options.position_tolerance > 0 ? options.position_tolerance : 1e-5 * skeleton.size;
}

void judge_answer(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
                  Answer& answer) {
  const Outcome forced = judge_constraints(skeleton, joints, answer);
  answer.outcome = forced;
  int highest_unmet = 0;
  for (std::size_t index = 0; index < answer.goals.size(); ++index) {
    GoalResult& result = answer.goals[index];
    if (forced != Outcome::kReached) {
      result.outcome = forced;
    } else if (result.position_error <= position_tolerance(skeleton, problem.options) &&
               result.rotation_error_rad <= problem.options.rotation_tolerance_rad) {
      result.outcome = Outcome::kReached;
      continue;
    } else if (result.reached()) {
      result.outcome = Outcome::kStalled;
    }
    const int priority = problem.goals[index].priority;
    if (answer.outcome == Outcome::kReached || priority < highest_unmet) {
      answer.outcome = result.outcome;
      highest_unmet = priority;
    }
  }
  if (answer.outcome == Outcome::kReached) answer.blocking_joints.clear();
}

}  // namespace rigcast::ik
