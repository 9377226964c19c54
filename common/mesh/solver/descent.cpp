#include "common/mesh/solver/descent.h"

#include "common/mesh/solver/cost.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kSmallestGain = 1e-4;  // Of the cost, for a step to be worth taking.
constexpr double kSmallestProposedGain = 1e-5;
constexpr int kStepHalvings = 8;

}  // namespace

Fit Descent::fit(const Eigen::VectorXd& weights) const {
  throw_if_cancelled(options_.cancelled);
  Fit fit = fit_points(mesh_, targets_, weights);
  if (aligned_at_.size() > 0) add_term(fit);
  return fit;
}

void Descent::add_term(Fit& fit) const {
  const Eigen::VectorXd way = fit.weights - aligned_at_;
  const Eigen::VectorXd rise = bend_ * way;
  fit.energy += lift_ + way.dot(2 * tilt_ + rise);
  fit.slope += tilt_ + rise;
}

void Descent::run(Found& found) { descend(kSmallestGain, found); }

void Descent::propose(Found& found) { descend(kSmallestProposedGain, found); }

void Descent::descend(double later_gain, Found& found) {
  double least_gain = kSmallestGain;
  while (mesh_.space().examples() > 0 && !is_exact(mesh_.space(), found.fit)) {
    model_.move_to(found.fit, bend_);
    const std::optional<Eigen::VectorXd> step = model_.step(least_gain);
    if (!step) break;
    if (found.iterations == options_.max_iterations) {
      found.converged = false;
      break;
    }
    if (!take_step(*step, found.fit)) break;
    ++found.iterations;
    least_gain = later_gain;
  }
}

void Descent::align(const Fit& other, Fit& own) {
  const Eigen::Index count = own.weights.size();
  Fit term{.weights = own.weights,
           .energy = other.energy - own.energy,
           .slope = other.slope - own.slope};
  if (aligned_at_.size() == 0) {
    bend_.setZero(count, count);
  } else {
    const Eigen::MatrixXd change = model_.learn(own.weights - aligned_at_, term.slope);
    add_term(term);
    bend_ += change;
  }
  aligned_at_ = own.weights;
  lift_ = term.energy;
  tilt_ = std::move(term.slope);
  own.energy = other.energy;
  own.slope = other.slope;
}

// Moves `fit` along as much of the step as lowers the cost. False if none does.
bool Descent::take_step(Eigen::VectorXd step, Fit& fit) const {
  for (int i = 0; i <= kStepHalvings; ++i, step /= 2) {
    const Eigen::VectorXd weights = fit.weights + step;
    if (std::max(weights.lpNorm<Eigen::Infinity>(), std::abs(1 - weights.sum())) > kMaxWeight) {
      continue;
    }
    Fit next = this->fit(weights);
    if (cost_of(mesh_.space(), next) < cost_of(mesh_.space(), fit)) {
      fit = std::move(next);
      return true;
    }
  }
  return false;
}

}  // namespace rigcast::mesh_ik
