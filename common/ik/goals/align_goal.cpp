// r = the rotation vector from the node's axis to the direction

#include "common/ik/goals/align_goal.h"

#include "common/ik/goals/checks.h"
#include "common/ik/goals/context.h"
#include "common/ik/goals/residuals.h"

namespace rigcast::ik {

GoalNodes AlignGoal::nodes(const Skeleton& /*skeleton*/, int /*node*/) const { return {}; }

GoalReach AlignGoal::reach() const { return {.angle_needs_turns = true}; }

void AlignGoal::check(const Skeleton& /*skeleton*/, int /*node*/) const {
  require_direction(direction, "direction");
  require_direction(axis_in_node, "axis");
}

Residuals AlignGoal::residuals(int node, GoalContext& context) const {
  const NodeFrame frame = context.frame_of(node);
  const Eigen::Vector3d axis = frame.reference_from_node.linear() * axis_in_node;
  const TurnBetween turn = turn_between(axis, direction, slack_rad);
  context.add(
      {.on = JacobianTerm::On::kVector, .link = frame.link, .at = axis, .gain = turn.by_from});
  return {turn.residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
