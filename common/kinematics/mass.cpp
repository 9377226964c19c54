#include "common/kinematics/mass.h"

namespace rigcast {

std::optional<CenterOfMass> center_of_mass(const Skeleton& skeleton,
                                           std::span<const Eigen::Affine3d> world_from_node) {
  double mass_kg = 0;
  Eigen::Vector3d moment = Eigen::Vector3d::Zero();
  for_each_mass(skeleton, -1, [&](int index) {
    const Node& body = *skeleton.nodes[index].source;
    mass_kg += body.mass_kg;
    moment += body.mass_kg * (world_from_node[index] * body.center_of_mass);
  });
  if (mass_kg == 0) return std::nullopt;
  return CenterOfMass{.position = moment / mass_kg, .mass_kg = mass_kg};
}

}  // namespace rigcast
