#include "common/ik/core/metric_stepper.h"

#include <Eigen/Cholesky>

namespace rigcast::ik {
namespace {

constexpr int kMetricPasses = 6;
// Later passes only add to the active set, so that they cannot cycle.
constexpr int kMetricReleasingPasses = 2;
constexpr double kTouchesBound = 1e-9;
// Keeps the factor finite where rows repeat each other, relative to the diagonal.
constexpr double kGramRidge = 1e-11;

bool factor_in_place(Eigen::MatrixXd& matrix) {
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(matrix).info() == Eigen::Success;
}

void solve_lower(const Eigen::MatrixXd& factor, Eigen::VectorXd& vector) {
  if (vector.size() > 0) factor.triangularView<Eigen::Lower>().solveInPlace(vector);
}

void solve_upper(const Eigen::MatrixXd& factor, Eigen::VectorXd& vector) {
  if (vector.size() > 0) factor.transpose().triangularView<Eigen::Upper>().solveInPlace(vector);
}

}  // namespace

bool MetricStepper::solve(const MetricProblem& problem, Eigen::VectorXd& step) {
  const Eigen::Index columns = problem.gradient.size();
  active_set_.resize(columns);
  step.setZero(columns);
  for (int column = 0; column < columns; ++column) {
    const bool at_lower = problem.lower[column] > -kTouchesBound;
    const bool at_upper = problem.upper[column] < kTouchesBound;
    int& side = active_set_[column];
    if (at_lower && at_upper) {
      side = 1;
    } else if (side < 0 ? !at_lower : !at_upper) {
      side = 0;
    }
  }

  for (int pass = 0; pass < kMetricPasses; ++pass) {
    if (!factor(problem)) return false;
    step(free_).setZero();
    slope_ = problem.gradient;
    slope_.noalias() += problem.hessian.selfadjointView<Eigen::Lower>() * step;
    whitened_ = -slope_(free_);
    solve_lower(factor_, whitened_);
    duals_ = problem.wanted;
    duals_.noalias() -= problem.rows.transpose() * step;
    duals_.noalias() -= whitened_rows_.transpose() * whitened_;
    add_whitened(step);
    if (pass + 1 == kMetricPasses ||
        !revise_active_set(problem, pass < kMetricReleasingPasses, step)) {
      break;
    }
  }
  step = step.cwiseMax(problem.lower).cwiseMin(problem.upper);
  return step.allFinite();
}

void MetricStepper::correct(const Eigen::VectorXd& wanted, Eigen::VectorXd& step) {
  duals_ = wanted;
  whitened_.setZero();
  add_whitened(step);
}

bool MetricStepper::factor(const MetricProblem& problem) {
  free_.clear();
  for (int column = 0; column < std::ssize(active_set_); ++column) {
    if (active_set_[column] == 0) free_.push_back(column);
  }
  factor_ = problem.hessian(free_, free_);
  if (!factor_in_place(factor_)) return false;
  whitened_rows_ = problem.rows(free_, Eigen::all);
  if (whitened_rows_.size() > 0) {
    factor_.triangularView<Eigen::Lower>().solveInPlace(whitened_rows_);
  }
  gram_factor_.noalias() = whitened_rows_.transpose() * whitened_rows_;
  gram_factor_.diagonal() += kGramRidge * gram_factor_.diagonal() + problem.damping;
  return factor_in_place(gram_factor_);
}

// `duals_` holds what the rows still want after the motion `whitened_`.
void MetricStepper::add_whitened(Eigen::VectorXd& step) {
  solve_lower(gram_factor_, duals_);
  solve_upper(gram_factor_, duals_);
  whitened_.noalias() += whitened_rows_ * duals_;
  solve_upper(factor_, whitened_);
  step(free_) += whitened_;
}

bool MetricStepper::revise_active_set(const MetricProblem& problem, bool may_release,
                                      Eigen::VectorXd& step) {
  slope_ = problem.gradient;
  slope_.noalias() += problem.hessian.selfadjointView<Eigen::Lower>() * step;
  slope_.noalias() -= problem.rows * duals_;
  bool revised = false;
  for (int column = 0; column < step.size(); ++column) {
    const double lower = problem.lower[column];
    const double upper = problem.upper[column];
    int& side = active_set_[column];
    if (side == 0 && (step[column] < lower || step[column] > upper)) {
      side = step[column] < lower ? -1 : 1;
      step[column] = side < 0 ? lower : upper;
      revised = true;
    } else if (may_release && upper - lower > 2 * kTouchesBound && side * slope_[column] > 0) {
      side = 0;
      revised = true;
    }
  }
  return revised;
}

}  // namespace rigcast::ik
