#include "common/mesh/solver/energy_model.h"

#include <Eigen/Cholesky>

#include "common/mesh/solver/cost.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kLongestStep = 1;  // In any weight.
// The curvature costs several times what the slope does. Until a weight has moved this far, it is
// corrected from the slopes instead.
constexpr double kCurvatureReach = 0.15;
// In any weight: how far off the energy's quadratic model is believed about the cost.
constexpr double kModelReach = 0.3;
constexpr int kModelRounds = 8;

}  // namespace

void EnergyModel::move_to(const Fit& fit, const Eigen::MatrixXd& added) {
  if (curved_at_.size() == 0 ||
      (fit.weights - curved_at_).lpNorm<Eigen::Infinity>() > kCurvatureReach) {
    curvature_ = energy_curvature(mesh_, fit.weights);
    curvature_.diagonal().array() += kNegligibleEnergy * mesh_.space().area;
    if (!added.isZero(0) && (curvature_ + added).eval().ldlt().isPositive()) curvature_ += added;
    curved_at_ = fit.weights;
  } else {
    correct_curvature(fit.weights - weights_, fit.slope - slope_);
  }
  weights_ = fit.weights;
  energy_ = fit.energy;
  slope_ = fit.slope;
}

// The pull toward rest is in proportion to the energy. A handle that has just moved raises that
// for one step only, and a pull to match would throw the weights off and back again. So the pull
// is taken from the energy that the step will leave, where the step is short enough to tell.
std::optional<Eigen::VectorXd> EnergyModel::step(double least_gain) const {
  const Eigen::VectorXd none = Eigen::VectorXd::Zero(weights_.size());
  const Eigen::VectorXd cautious = step_with_pull_after(none);
  Eigen::VectorXd step = cautious;
  for (int i = 0; i < kModelRounds; ++i) step = step_with_pull_after(step);
  if (step.lpNorm<Eigen::Infinity>() > kModelReach) step = cautious;
  if (!(cost_after(step) < (1 - least_gain) * cost_after(none))) {
    return std::nullopt;
  }
  return step * std::min(1.0, kLongestStep / step.lpNorm<Eigen::Infinity>());
}

Eigen::MatrixXd EnergyModel::learn(const Eigen::VectorXd& step, const Eigen::VectorXd& surplus) {
  const Eigen::MatrixXd before = curvature_;
  correct_curvature(step, curvature_ * step + surplus);
  return curvature_ - before;
}

// BFGS, with Powell's damping to keep the curvature positive.
void EnergyModel::correct_curvature(const Eigen::VectorXd& step, Eigen::VectorXd rise) {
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

double EnergyModel::energy_after(const Eigen::VectorXd& step) const {
  return floored(mesh_.space(), energy_ + step.dot(2 * slope_ + curvature_ * step));
}

double EnergyModel::cost_after(const Eigen::VectorXd& step) const {
  return energy_after(step) * restraint_factor(weights_ + step);
}

// Its cost in the model is no more than that of `earlier`.
Eigen::VectorXd EnergyModel::step_with_pull_after(const Eigen::VectorXd& earlier) const {
  const double pull = kRestraint * energy_after(earlier) / restraint_factor(weights_ + earlier);
  Eigen::MatrixXd system = curvature_;
  system.diagonal().array() += pull;
  return -system.ldlt().solve(slope_ + pull * weights_);
}

}  // namespace rigcast::mesh_ik
