// r = the rotation vector from the node's axis to (target - p), where p is the ray's start

#include "common/ik/goals/aim_goal.h"

#include "common/ik/goals/checks.h"
#include "common/ik/goals/context.h"
#include "common/ik/goals/residuals.h"

namespace rigcast::ik {

GoalNodes AimGoal::nodes(const Skeleton& /*skeleton*/, int /*node*/) const { return {}; }

GoalReach AimGoal::reach() const { return {}; }

void AimGoal::check(const Skeleton& /*skeleton*/, int /*node*/) const {
  require_point(target, "target");
  require_direction(axis_in_node, "axis");
  require_point(point_in_node, "point");
}

Residuals AimGoal::residuals(int node, GoalContext& context) const {
  const NodeFrame frame = context.frame_of(node);
  const Eigen::Vector3d start = frame.reference_from_node * point_in_node;
  const Eigen::Vector3d axis = frame.reference_from_node.linear() * axis_in_node;
  Eigen::Vector3d to_target = target - start;
  // From right on top of the target any axis could be said to aim at it, by an angle that is mostly
  // rounding. Calling that a miss keeps the solver from taking this way out.
  if (to_target.norm() < 1e-7 * target.norm()) to_target.setZero();
  const TurnBetween turn = turn_between(axis, to_target, slack_rad);
  context.add(
      {.on = JacobianTerm::On::kVector, .link = frame.link, .at = axis, .gain = turn.by_from});
  // On the target there is no slope, but moving the start is the way off it.
  Eigen::Matrix3d by_start = -turn.by_to;
  if (to_target.isZero(0)) by_start.setIdentity();
  context.add({.link = frame.link, .at = start, .gain = by_start});
  return {turn.residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
