// The cost is E(w) (1 + kRestraint |w|^2), with E the energy and w the examples' weights.
//
// Examples that are nearly dependent could cancel each other with large weights, for a slight gain
// in E and a wild shape. The paper adds a multiple of |w|^2 against that, which also pulls every
// answer off the examples. As a factor it vanishes with E: handles that an example explains give
// that example, and the less the examples explain, the more the weights are held back.

#include "mesh_ik/weight_search.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <optional>

namespace rigcast::mesh_ik {
namespace {

constexpr double kRestraint = 0.1;
// For each unit of area. Less energy is rounding, and so is less curvature.
constexpr double kNegligibleEnergy = 1e-10;
constexpr double kSmallestGain = 1e-4;  // Of the cost, for a step to be worth taking.
constexpr double kLongestStep = 1;      // In any weight.
constexpr int kStepHalvings = 8;
// The curvature costs several times what the slope does, and changes slowly. It is kept until a
// weight has moved this far.
constexpr double kCurvatureReach = 0.05;
constexpr int kColdStarts = 3;

double restraint_factor(const Fit& fit) { return 1 + kRestraint * fit.weights.squaredNorm(); }

double floored_energy(const ExampleSpace& space, const Fit& fit) {
  return fit.energy + kNegligibleEnergy * space.area;
}

double cost_of(const ExampleSpace& space, const Fit& fit) {
  return floored_energy(space, fit) * restraint_factor(fit);
}

bool is_exact(const ExampleSpace& space, const Fit& fit) {
  return fit.energy <= kNegligibleEnergy * space.area;
}

// Nothing if it promises too little.
std::optional<Eigen::VectorXd> newton_step(const ExampleSpace& space, const Fit& fit,
                                           Eigen::MatrixXd curvature) {
  const double energy = floored_energy(space, fit);
  const double pull_to_rest = kRestraint * energy / restraint_factor(fit);
  const Eigen::VectorXd slope = energy_slope(space, fit) + pull_to_rest * fit.weights;
  curvature.diagonal().array() += pull_to_rest + kNegligibleEnergy * space.area;
  const Eigen::VectorXd step = -curvature.ldlt().solve(slope);
  if (!(-slope.dot(step) > kSmallestGain * energy)) return std::nullopt;
  return step * std::min(1.0, kLongestStep / step.lpNorm<Eigen::Infinity>());
}

// Moves `fit` along as much of the step as lowers the cost. False if none does.
bool take_step(const HeldMesh& mesh, const Targets& targets, Eigen::VectorXd step,
               const Cancelled& cancelled, Fit& fit) {
  for (int i = 0; i <= kStepHalvings; ++i, step /= 2) {
    throw_if_cancelled(cancelled);
    const Eigen::VectorXd weights = fit.weights + step;
    if (std::max(weights.lpNorm<Eigen::Infinity>(), std::abs(1 - weights.sum())) > kMaxWeight) {
      continue;
    }
    Fit next = fit_points(mesh, targets, weights);
    if (cost_of(mesh.space(), next) < cost_of(mesh.space(), fit)) {
      fit = std::move(next);
      return true;
    }
  }
  return false;
}

// Shape 0 is the rest shape.
Eigen::VectorXd weights_of_shape(const ExampleSpace& space, int shape) {
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(space.examples);
  if (shape > 0) weights[shape - 1] = 1;
  return weights;
}

}  // namespace

Found improve_weights(const HeldMesh& mesh, const Targets& targets, const Eigen::VectorXd& start,
                      const SolveOptions& options) {
  throw_if_cancelled(options.cancelled);
  Found found{.fit = fit_points(mesh, targets, start)};
  Fit& fit = found.fit;
  Eigen::MatrixXd curvature;
  Eigen::VectorXd curved_at;
  while (start.size() > 0 && !is_exact(mesh.space(), fit)) {
    if (found.iterations == 0 ||
        (fit.weights - curved_at).lpNorm<Eigen::Infinity>() > kCurvatureReach) {
      curvature = energy_curvature(mesh, fit);
      curved_at = fit.weights;
    }
    const std::optional<Eigen::VectorXd> step = newton_step(mesh.space(), fit, curvature);
    if (!step) break;
    if (found.iterations == options.max_iterations) {
      found.converged = false;
      break;
    }
    if (!take_step(mesh, targets, *step, options.cancelled, fit)) break;
    ++found.iterations;
  }
  return found;
}

Found find_weights(const HeldMesh& mesh, const Targets& targets, const SolveOptions& options) {
  const ExampleSpace& space = mesh.space();
  std::vector<std::pair<double, int>> ranking;
  for (int shape = 0; shape <= space.examples; ++shape) {
    throw_if_cancelled(options.cancelled);
    Fit fit = fit_points(mesh, targets, weights_of_shape(space, shape));
    if (is_exact(space, fit)) return {.fit = std::move(fit)};
    ranking.emplace_back(cost_of(space, fit), shape);
  }
  std::ranges::sort(ranking);

  Found best;
  int iterations = 0;
  for (int i = 0; i < std::min(kColdStarts, space.examples + 1); ++i) {
    Found found =
        improve_weights(mesh, targets, weights_of_shape(space, ranking[i].second), options);
    iterations += found.iterations;
    if (i == 0 || cost_of(space, found.fit) < cost_of(space, best.fit)) best = std::move(found);
  }
  best.iterations = iterations;
  return best;
}

}  // namespace rigcast::mesh_ik
