#pragma once

#include "common/mesh/solver/constrained_mesh.h"

namespace rigcast::mesh_ik {

// The best points for given weights. With the points eliminated in this way, the energy
// |G x - M(w)|^2 is a function of the weights alone.
struct Fit {
  Eigen::VectorXd weights;
  Points points;
  double energy = 0;
  Eigen::VectorXd slope;  // Half the energy's gradient in the weights.
};

enum class Slope { kWanted, kUnwanted };

Fit fit_points(const ConstrainedMesh& mesh, const Targets& targets, const Eigen::VectorXd& weights,
               Slope slope = Slope::kWanted);

// Half the energy's Gauss-Newton Hessian: the products of dM/dw, less the part that the points can
// follow.
Eigen::MatrixXd energy_curvature(const ConstrainedMesh& mesh, const Eigen::VectorXd& weights);

}  // namespace rigcast::mesh_ik
