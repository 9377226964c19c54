// r = sum(m p) / sum(m) - target
//
// A link moves the centre as it moves the centre of all that it carries, times that share of the
// mass. Summing from the leaves up makes the derivative linear in the number of links.

#include "common/ik/goals/center_of_mass_goal.h"

#include "common/base/error.h"
#include "common/ik/goals/checks.h"
#include "common/ik/goals/context.h"
#include "common/ik/goals/residuals.h"
#include "common/kinematics/mass.h"

namespace rigcast::ik {

GoalNodes CenterOfMassGoal::nodes(const Skeleton& /*skeleton*/, int /*node*/) const { return {}; }

GoalReach CenterOfMassGoal::reach() const { return {}; }

void CenterOfMassGoal::check(const Skeleton& skeleton, int node) const {
  require_point(position, "position");
  bool has_mass = false;
  for_each_mass(skeleton, node, [&](int /*index*/) { has_mass = true; });
  if (!has_mass) refuse("there is no centre of mass, for no node there has a mass");
}

Residuals CenterOfMassGoal::residuals(int node, GoalContext& context) const {
  const std::span<GoalContext::Mass> carried = context.zeroed_masses();
  for_each_mass(context.skeleton(), node, [&](int index) {
    const Node& body = *context.skeleton().nodes[index].source;
    const NodeFrame frame = context.frame_of(index);
    GoalContext::Mass& mass = carried[frame.link];
    mass.mass_kg += body.mass_kg;
    mass.moment += body.mass_kg * (frame.reference_from_node * body.center_of_mass);
  });
  const int links = static_cast<int>(carried.size());
  for (int link = links - 1; link > 0; --link) {
    GoalContext::Mass& parent = carried[context.links()[link].parent];
    parent.mass_kg += carried[link].mass_kg;
    parent.moment += carried[link].moment;
  }

  const double total_kg = carried[0].mass_kg;
  const Eigen::Vector3d center = carried[0].moment / total_kg;
  Eigen::Vector3d residual = center - position;
  const Eigen::Matrix3d gain = take_slack(slack, residual).asDiagonal();
  for (int link = 1; link < links; ++link) {
    const GoalContext::Mass& mass = carried[link];
    if (mass.mass_kg == 0) continue;
    context.add({.link = link,
                 .own_motion_only = true,
                 .at = mass.moment / mass.mass_kg,
                 .gain = mass.mass_kg / total_kg * gain});
  }
  // The world carries it nowhere, but a reference may move against it.
  context.add({.link = 0, .at = center, .gain = gain});
  return {residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
