// r = the rotation vector from the node's axis to the direction

#include "ik/goals.h"

namespace rigcast::ik {

Residuals measure(int node, const AlignGoal& goal, Probe& probe) {
  const Sighting sighting = probe.sight(node);
  const Eigen::Vector3d axis = sighting.reference_from_node.linear() * goal.axis_in_node;
  const Bearing turn = bearing(axis, goal.direction, goal.slack_rad);
  probe.add(
      {.on = Dependence::On::kVector, .link = sighting.link, .at = axis, .gain = turn.by_from});
  return {turn.residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
