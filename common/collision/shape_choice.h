#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::collision {

// The shapes of a rig that count as solid, and what that leaves out.
struct ShapeChoice {
  struct Chosen {
    int node = 0;
    const Shape* shape = nullptr;
  };
  std::vector<Chosen> shapes;      // In the order of their nodes.
  std::vector<int> missing_nodes;  // Those with such a shape whose mesh was not found.
  bool is_incomplete = false;      // Something that is surely solid is left out.
  std::vector<std::string> warnings;
};

// The rig and each instance of a part use their collision shapes or, if they have none at all,
// their visible ones. `hosts` is from instance_hosts().
ShapeChoice choose_shapes(const Skeleton& skeleton, std::span<const int> hosts);

// For warnings: "node 'a'", or "node 'a' and 3 more".
std::string name_nodes(const Skeleton& skeleton, std::span<const int> nodes);

}  // namespace rigcast::collision
