#pragma once

#include "common/mesh/solver/coarse_mesh.h"
#include "common/mesh/solver/descent.h"

namespace rigcast::mesh_ik {

struct WeightSearch {
  const ConstrainedMesh& mesh;
  const CoarseMesh* coarse;  // If there is one it proposes the steps, and the mesh judges them.
  const Targets& targets;
  const SolveOptions& options;
};

// The nearest minimum of the cost, downhill from `start`.
Found improve_weights(const WeightSearch& search, const Eigen::VectorXd& start);

// The best of that from the few shapes that suit the targets best.
Found find_weights(const WeightSearch& search);

}  // namespace rigcast::mesh_ik
