// The cost is E(w) (1 + kRestraint |w|^2), with E the energy and w the examples' weights.
//
// Examples that are nearly dependent could cancel each other with large weights, for a slight gain
// in E and a wild shape. The paper adds a multiple of |w|^2 against that, which also pulls every
// answer off the examples. As a factor it vanishes with E: handles that an example explains give
// that example, and the less the examples explain, the more the weights are held back.

#include "common/mesh/solver/weight_search.h"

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
// The curvature costs several times what the slope does. Until a weight has moved this far, it is
// corrected from the slopes instead.
constexpr double kCurvatureReach = 0.15;
// In any weight: how far off the energy's quadratic model is believed about the cost.
constexpr double kModelReach = 0.3;
constexpr int kModelRounds = 8;
constexpr int kColdStarts = 3;

double restraint_factor(const Eigen::VectorXd& weights) {
  return 1 + kRestraint * weights.squaredNorm();
}

double floored(const ExampleSpace& space, double energy) {
  return std::max(energy, 0.0) + kNegligibleEnergy * space.area;
}

double cost_of(const ExampleSpace& space, const Fit& fit) {
  return floored(space, fit.energy) * restraint_factor(fit.weights);
}

bool is_exact(const ExampleSpace& space, const Fit& fit) {
  return fit.energy <= kNegligibleEnergy * space.area;
}

// The energy near some weights: E(w + s) = E + 2 slope.s + s.curvature s.
class EnergyModel {
 public:
  void move_to(const ConstrainedMesh& mesh, const Fit& fit) {
    Eigen::VectorXd slope = energy_slope(mesh.space(), fit);
    if (curved_at_.size() == 0 ||
        (fit.weights - curved_at_).lpNorm<Eigen::Infinity>() > kCurvatureReach) {
      curvature_ = energy_curvature(mesh, fit);
      curvature_.diagonal().array() += kNegligibleEnergy * mesh.space().area;
      curved_at_ = fit.weights;
    } else {
      correct_curvature(fit.weights - weights_, slope - slope_);
    }
    weights_ = fit.weights;
    energy_ = fit.energy;
    slope_ = std::move(slope);
  }

  // Toward the least cost, or nothing if that promises too little.
  //
  // The pull toward rest is in proportion to the energy. A handle that has just moved raises that
  // for one step only, and a pull to match would throw the weights off and back again. So the pull
  // is taken from the energy that the step will leave, where the step is short enough to tell.
  [[nodiscard]] std::optional<Eigen::VectorXd> step(const ExampleSpace& space) const {
    const Eigen::VectorXd none = Eigen::VectorXd::Zero(weights_.size());
    const Eigen::VectorXd cautious = step_with_pull_after(space, none);
    Eigen::VectorXd step = cautious;
    for (int i = 0; i < kModelRounds; ++i) step = step_with_pull_after(space, step);
    if (step.lpNorm<Eigen::Infinity>() > kModelReach) step = cautious;
    if (!(cost_after(space, step) < (1 - kSmallestGain) * cost_after(space, none))) {
      return std::nullopt;
    }
    return step * std::min(1.0, kLongestStep / step.lpNorm<Eigen::Infinity>());
  }

 private:
  // BFGS, with Powell's damping to keep the curvature positive.
  void correct_curvature(const Eigen::VectorXd& step, Eigen::VectorXd rise) {
    constexpr double kLeastShare = 0.2;
    const Eigen::VectorXd foreseen_rise = curvature_ * step;
    const double foreseen = step.dot(foreseen_rise);
    if (!(foreseen > 0)) return;
    if (const double found = step.dot(rise); found < kLeastShare * foreseen) {
      const double trust = (1 - kLeastShare) * foreseen / (foreseen - found);
      rise = trust * rise + (1 - trust) * foreseen_rise;
    }
    curvature_ += rise.lazyProduct(rise.transpose()) / step.dot(rise) -
                  foreseen_rise.lazyProduct(foreseen_rise.transpose()) / foreseen;
  }

  [[nodiscard]] double energy_after(const ExampleSpace& space, const Eigen::VectorXd& step) const {
    return floored(space, energy_ + step.dot(2 * slope_ + curvature_ * step));
  }

  [[nodiscard]] double cost_after(const ExampleSpace& space, const Eigen::VectorXd& step) const {
    return energy_after(space, step) * restraint_factor(weights_ + step);
  }

  // Its cost in the model is no more than that of `earlier`.
  [[nodiscard]] Eigen::VectorXd step_with_pull_after(const ExampleSpace& space,
                                                     const Eigen::VectorXd& earlier) const {
    const double pull =
        kRestraint * energy_after(space, earlier) / restraint_factor(weights_ + earlier);
    Eigen::MatrixXd system = curvature_;
    system.diagonal().array() += pull;
    return -system.ldlt().solve(slope_ + pull * weights_);
  }

  Eigen::VectorXd weights_;
  double energy_ = 0;
  Eigen::VectorXd slope_;
  Eigen::MatrixXd curvature_;
  Eigen::VectorXd curved_at_;  // Where the curvature was last worked out in full.
};

// Moves `fit` along as much of the step as lowers the cost. False if none does.
bool take_step(const ConstrainedMesh& mesh, const Targets& targets, Eigen::VectorXd step,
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

Found improve_weights(const ConstrainedMesh& mesh, const Targets& targets,
                      const Eigen::VectorXd& start, const SolveOptions& options) {
  throw_if_cancelled(options.cancelled);
  Found found{.fit = fit_points(mesh, targets, start)};
  Fit& fit = found.fit;
  EnergyModel model;
  while (start.size() > 0 && !is_exact(mesh.space(), fit)) {
    model.move_to(mesh, fit);
    const std::optional<Eigen::VectorXd> step = model.step(mesh.space());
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

Found find_weights(const ConstrainedMesh& mesh, const Targets& targets,
                   const SolveOptions& options) {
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
