#pragma once

#include <vector>

#include "common/mesh/examples/elements.h"

namespace rigcast::mesh_ik {

// For each element, some that touch it: enough to connect them all, in linear space.
using Neighbours = std::vector<std::vector<int>>;

Neighbours find_neighbours(const std::vector<Element>& elements, int points);

// How each element turns from the rest shape to an example, as a rotation vector. A rotation has
// many, whole turns apart, which blend differently. Each is chosen to agree with a neighbour's,
// starting from where the mesh moves least, so a curl of 400 degrees counts as that and not as 40.
// An element with no rotation of its own takes its neighbour's.
std::vector<Eigen::Vector3d> consistent_logarithms(const std::vector<Element>& elements,
                                                   const Neighbours& neighbours,
                                                   const Vertices& rest_points,
                                                   const Vertices& example_points);

}  // namespace rigcast::mesh_ik
