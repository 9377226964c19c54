#pragma once

#include <memory>
#include <vector>

#include "common/mesh/solver/constrained_mesh.h"

namespace rigcast::mesh_ik {

// A reduced model for the search over weights: the same examples and handles on a few of a large
// mesh's points. Its energy bends much as the mesh's does, at a small share of the cost.
struct CoarseMesh {
  ConstrainedMesh mesh;
  std::vector<int> fine_pins;  // For each of its pins, which of the fine mesh's it is.

  [[nodiscard]] Targets targets(const Targets& fine) const;
  [[nodiscard]] std::size_t byte_size() const;
};

// Null if it would save too little, or if the mesh or its handles do not survive coarsening.
std::shared_ptr<const CoarseMesh> coarsen(const ConstrainedMesh& fine);

}  // namespace rigcast::mesh_ik
