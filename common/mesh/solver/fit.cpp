#include "common/mesh/solver/fit.h"

#include "common/mesh/solver/kernels.h"

namespace rigcast::mesh_ik {

Fit fit_points(const ConstrainedMesh& mesh, const Targets& targets, const Eigen::VectorXd& weights,
               Slope slope) {
  const ExampleSpace& space = mesh.space();
  const BlendKernels kernels = blend_kernels();
  Points load = Points::Zero(4, space.points());
  kernels.add_load(space.blocks, weights.data(), load.data());
  Fit fit{.weights = weights, .points = mesh.place(targets, std::move(load))};
  // The points are at a minimum, so their own change adds nothing to the slope.
  if (slope == Slope::kWanted) fit.slope.resize(space.examples());
  fit.energy = kernels.energy(space.blocks, weights.data(), fit.points.data(),
                              slope == Slope::kWanted ? fit.slope.data() : nullptr);
  return fit;
}

Eigen::MatrixXd energy_curvature(const ConstrainedMesh& mesh, const Eigen::VectorXd& weights) {
  const ExampleSpace& space = mesh.space();
  Eigen::MatrixXd products(space.examples(), space.examples());
  Eigen::MatrixXd loads = Eigen::MatrixXd::Zero(4 * space.examples(), space.points());
  blend_kernels().add_derivatives(space.blocks, weights.data(), loads.data(), products.data());
  return products - mesh.followed_products(std::move(loads));
}

}  // namespace rigcast::mesh_ik
