// r = sum(m p) / sum(m) - target
//
// A link moves the centre as it moves the centre of all that it carries, times that share of the
// mass. Summing from the leaves up makes the derivative linear in the number of links.

#include "ik/goals.h"

namespace rigcast::ik {

Residuals measure(int node, const CenterOfMassGoal& goal, Probe& probe) {
  const std::span<Probe::Mass> carried = probe.blank_masses();
  for_each_mass(probe.skeleton(), node, [&](int index) {
    const Node& body = *probe.skeleton().nodes[index].source;
    const Sighting sighting = probe.sight(index);
    Probe::Mass& mass = carried[sighting.link];
    mass.mass_kg += body.mass_kg;
    mass.moment += body.mass_kg * (sighting.reference_from_node * body.center_of_mass);
  });
  const int links = static_cast<int>(carried.size());
  for (int link = links - 1; link > 0; --link) {
    Probe::Mass& parent = carried[probe.links()[link].parent];
    parent.mass_kg += carried[link].mass_kg;
    parent.moment += carried[link].moment;
  }

  const double total_kg = carried[0].mass_kg;
  const Eigen::Vector3d center = carried[0].moment / total_kg;
  Eigen::Vector3d residual = center - goal.position;
  const Eigen::Matrix3d gain = take_slack(goal.slack, residual).asDiagonal();
  for (int link = 1; link < links; ++link) {
    const Probe::Mass& mass = carried[link];
    if (mass.mass_kg == 0) continue;
    probe.add({.link = link,
               .own_motion_only = true,
               .at = mass.moment / mass.mass_kg,
               .gain = mass.mass_kg / total_kg * gain});
  }
  // The world carries it nowhere, but a reference may move against it.
  probe.add({.link = 0, .at = center, .gain = gain});
  return {residual, Eigen::Vector3d::Zero()};
}

}  // namespace rigcast::ik
