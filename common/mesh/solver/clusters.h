#pragma once

#include <vector>

#include "common/mesh/solver/handle_constraints.h"

namespace rigcast::mesh_ik {

// A mesh's points in small patches, each round one of them, its seed.
struct Clusters {
  std::vector<int> seeds;
  std::vector<int> cluster_of_point;
};

// Patches are a few edges wide, and shrink to single points at a small handle, since the strain
// round it decides how firmly it holds. No patch spans two pieces of the mesh.
Clusters cluster_points(const ExampleSpace& space, const HandleConstraints& constraints);

// The dual of the patches: a triangle of clusters wherever three meet.
Triangles cluster_triangles(const ExampleSpace& space, const Clusters& clusters);

}  // namespace rigcast::mesh_ik
