#include "common/mesh/solver/solver.h"

#include <cmath>
#include <numeric>

#include "common/base/error.h"
#include "common/mesh/solver/weight_search.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kWeightSumTolerance = 1e-6;

// Without the rest shape's, which the others imply.
Eigen::VectorXd example_weights(const ExampleSpace& space, std::span<const double> weights) {
  if (std::ssize(weights) != space.examples() + 1) {
    refuse("there are {} weights, but the rest shape and its {} examples need {}", weights.size(),
           space.examples(), space.examples() + 1);
  }
  // Backward, for the rest shape's weight is often only what a mistyped one has left of 1.
  for (auto index = std::ssize(weights) - 1; index >= 0; --index) {
    const double weight = weights[index];
    if (!(std::abs(weight) <= kMaxWeight)) {
      refuse("a weight is {}; weights run from -{} to {}", weight, kMaxWeight, kMaxWeight);
    }
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (std::abs(sum - 1) > kWeightSumTolerance) {
    refuse("the weights sum to {}; with the rest shape's they must sum to 1", sum);
  }
  return Eigen::VectorXd::Map(weights.data() + 1, space.examples());
}

Deformation deformation_of(const ConstrainedMesh& mesh, const Found& found) {
  const ExampleSpace& space = mesh.space();
  const Fit& fit = found.fit;
  Deformation result{.vertices = Vertices(3, space.point_of_vertex.size()),
                     .weights = {1 - fit.weights.sum()},
                     .residual = std::sqrt(fit.energy / space.area),
                     .iterations = found.iterations,
                     .converged = found.converged};
  for (int vertex = 0; vertex < result.vertices.cols(); ++vertex) {
    result.vertices.col(vertex) = fit.points.col(space.point_of_vertex[vertex]).head<3>();
  }
  result.weights.insert(result.weights.end(), fit.weights.begin(), fit.weights.end());
  if (mesh.constraints().empty()) {
    Eigen::Vector3d anchor = space.rest_points.col(space.anchor);
    for (int i = 0; i < space.examples(); ++i)
      anchor += fit.weights[i] * space.anchor_offsets.col(i);
    result.vertices.colwise() += anchor;
  }
  return result;
}

}  // namespace

Solver::Solver(std::shared_ptr<const ExampleSpace> space, std::span<const Handle> handles,
               const Cancelled& cancelled) {
  throw_if_cancelled(cancelled);
  mesh_ = std::make_shared<ConstrainedMesh>(std::move(space), handles);
  throw_if_cancelled(cancelled);
  coarse_ = coarsen(*mesh_);
}

bool Solver::fits(std::span<const Handle> handles) const {
  return mesh_->constraints().fits(handles);
}

Deformation Solver::solve(std::span<const Handle> handles, const SolveOptions& options) const {
  if (options.max_iterations < 1 || options.max_iterations > kMaxIterations) {
    refuse("a mesh solve takes 1 to {} iterations, not {}", kMaxIterations, options.max_iterations);
  }
  const Targets targets = mesh_->constraints().targets(mesh_->space(), handles);
  const WeightSearch search{*mesh_, coarse_.get(), targets, options};
  if (options.start.empty()) return deformation_of(*mesh_, find_weights(search));
  const Eigen::VectorXd start = example_weights(mesh_->space(), options.start);
  return deformation_of(*mesh_, improve_weights(search, start));
}

Deformation Solver::blend(std::span<const Handle> handles, std::span<const double> weights) const {
  const Targets targets = mesh_->constraints().targets(mesh_->space(), handles);
  const Eigen::VectorXd given = example_weights(mesh_->space(), weights);
  return deformation_of(*mesh_, {.fit = fit_points(*mesh_, targets, given, Slope::kUnwanted)});
}

std::size_t Solver::byte_size() const {
  return mesh_->byte_size() + (coarse_ ? coarse_->byte_size() : 0);
}

}  // namespace rigcast::mesh_ik
