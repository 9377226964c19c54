#include "common/wire/planning/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "common/wire/collision/collision.h"
#include "common/wire/ik/ik.h"
#include "common/wire/planning/timing.h"

namespace rigcast::wire {
namespace {

v1::PlanOutcome plan_outcome(planning::PlanOutcome outcome) {
  switch (outcome) {
    case planning::PlanOutcome::kFound:
      return v1::PLAN_OUTCOME_FOUND;
    case planning::PlanOutcome::kStartCollides:
      return v1::PLAN_OUTCOME_START_COLLIDES;
    case planning::PlanOutcome::kGoalCollides:
      return v1::PLAN_OUTCOME_GOAL_COLLIDES;
    case planning::PlanOutcome::kGoalNotReached:
      return v1::PLAN_OUTCOME_GOAL_NOT_REACHED;
    case planning::PlanOutcome::kNoWayFound:
      break;
  }
  return v1::PLAN_OUTCOME_NO_WAY_FOUND;
}

void warn_of_missing_speed_limits(const Skeleton& skeleton, const planning::Plan& plan,
                                  v1::PlanMotionResponse& out) {
  const std::vector<int> unlimited = ik::joints_without_speed_limit(skeleton, plan.joints);
  if (unlimited.empty()) return;
  out.add_warnings(fmt::format(
      "joint '{}'{} has no speed limit, so only the acceleration times it; set one with 'rigcast "
      "joint RIG "
      "JOINT --max-speed SPEED'",
      skeleton.joints[unlimited.front()].name,
      unlimited.size() > 1 ? fmt::format(", like {} more,", unlimited.size() - 1) : ""));
}

}  // namespace

planning::PlanOptions read_plan_options(const v1::PlanMotionRequest& request) {
  planning::PlanOptions options{.max_iterations = static_cast<int>(std::min<std::uint32_t>(
                                    request.max_iterations(), std::numeric_limits<int>::max()))};
  if (request.has_retime()) options.retiming = read_retiming(request.retime());
  return options;
}

std::string reason_for(const collision::Scene& scene, const planning::Plan& plan) {
  const std::string pair =
      plan.contacts.empty() ? "" : ": " + describe(scene, plan.contacts.front());
  switch (plan.outcome) {
    case planning::PlanOutcome::kStartCollides:
      return "the start collides" + pair;
    case planning::PlanOutcome::kGoalCollides:
      return "the goal collides" + pair;
    case planning::PlanOutcome::kGoalNotReached:
      return fmt::format("IK does not reach the goal: {}", to_string(plan.ik_outcome));
    case planning::PlanOutcome::kNoWayFound:
      return fmt::format("no way was found in {} iterations; allow more, or let more joints move",
                         plan.iterations);
    case planning::PlanOutcome::kFound:
      break;
  }
  return "";
}

void write_plan(const collision::Scene& scene, const planning::Plan& plan,
                v1::PlanMotionResponse& out) {
  const Skeleton& skeleton = scene.skeleton();
  out.set_found(plan.outcome == planning::PlanOutcome::kFound);
  out.set_outcome(plan_outcome(plan.outcome));
  out.set_reason(reason_for(scene, plan));
  out.set_iterations(plan.iterations);
  write_layout(skeleton, plan.joints, *out.mutable_joint_names(), *out.mutable_layout());
  write(scene, plan.contacts, *out.mutable_contacts());
  write_omissions(scene, out);
  if (!out.found()) return;
  out.mutable_values()->Add(plan.values.begin(), plan.values.end());
  out.mutable_times()->Add(plan.times_s.begin(), plan.times_s.end());
  out.set_length(plan.length_rad);
  write_peak_speed(skeleton, plan.waypoints(skeleton), plan.times_s, out);
  warn_of_missing_speed_limits(skeleton, plan, out);
}

}  // namespace rigcast::wire
