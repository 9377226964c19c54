#pragma once

#include <vector>

#include "common/mesh/examples/blend.h"
#include "common/mesh/solver/constrained_mesh.h"

namespace rigcast::mesh_ik {

// The best points for given weights. With the points eliminated in this way, the energy
// |G x - M(w)|^2 is a function of the weights alone.
struct Fit {
  Eigen::VectorXd weights;
  std::vector<Blend> blends;  // For each element.
  Vertices points;
  double energy = 0;
};

Fit fit_points(const ConstrainedMesh& mesh, const Targets& targets, const Eigen::VectorXd& weights);

// Half the energy's gradient in the weights.
Eigen::VectorXd energy_slope(const ExampleSpace& space, const Fit& fit);

// Half its Gauss-Newton Hessian: the products of dM/dw, less the part that the points can follow.
Eigen::MatrixXd energy_curvature(const ConstrainedMesh& mesh, const Fit& fit);

}  // namespace rigcast::mesh_ik
