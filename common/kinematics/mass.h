#pragma once

#include <optional>
#include <span>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// Visits the nodes with mass in a subtree, or in the whole rig if `node` is -1.
template <class Visit>
void for_each_mass(const Skeleton& skeleton, int node, Visit visit) {
  const int end =
      node < 0 ? static_cast<int>(skeleton.nodes.size()) : skeleton.nodes[node].subtree_end;
  for (int index = node < 0 ? 0 : node; index < end; ++index) {
    if (skeleton.nodes[index].source->mass_kg > 0) visit(index);
  }
}

struct CenterOfMass {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();  // In the world.
  double mass_kg = 0;
};

// Of the whole rig, from forward_kinematics(). Nothing if no node has a mass.
std::optional<CenterOfMass> center_of_mass(const Skeleton& skeleton,
                                           std::span<const Eigen::Affine3d> world_from_node);

}  // namespace rigcast
