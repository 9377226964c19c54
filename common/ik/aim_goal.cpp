// r = the rotation vector from the node's axis to (target - p), where p is the ray's start

#include "ik/goals.h"

namespace rigcast::ik {

Residuals measure(int node, const AimGoal& goal, Probe& probe) {
  const Sighting sighting = probe.sight(node);
  const Eigen::Vector3d start = sighting.reference_from_node * goal.point_in_node;
  const Eigen::Vector3d axis = sighting.reference_from_node.linear() * goal.axis_in_node;
  Eigen::Vector3d to_target = goal.target - start;
  // From right on top of the target any axis could be said to aim at it, by an angle that is mostly
  // rounding. Calling that a miss keeps the solver from taking this way out.
  if (to_target.norm() < 1e-7 * goal.target.norm()) to_target.setZero();
  const Bearing turn = bearing(axis, to_target, goal.slack_rad);
  probe.add(
      {.on = Dependence::On::kVector, .link = sighting.link, .at = axis, .gain = turn.by_from});
  // On the target there is no slope, but moving the start is the way off it.
  Eigen::Matrix3d by_start = -turn.by_to;
  if (to_target.isZero(0)) by_start.setIdentity();
  probe.add({.link = sighting.link, .at = start, .gain = by_start});
  return {turn.residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
