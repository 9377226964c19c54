#pragma once

#include "common/mesh/solver/fit.h"

namespace rigcast::mesh_ik {

struct Found {
  Fit fit;
  int iterations = 0;
  bool converged = true;
};

// Gauss-Newton over the weights, from `start`.
Found improve_weights(const ConstrainedMesh& mesh, const Targets& targets,
                      const Eigen::VectorXd& start, const SolveOptions& options);

// The best of that from the few shapes that suit the targets best.
Found find_weights(const ConstrainedMesh& mesh, const Targets& targets,
                   const SolveOptions& options);

}  // namespace rigcast::mesh_ik
