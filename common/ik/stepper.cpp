#include "ik/stepper.h"

#include <algorithm>
#include <cmath>

namespace rigcast::ik {
namespace {

// Keeps the factor finite at singular poses, relative to the diagonal.
constexpr double kRidge = 1e-13;
constexpr double kAtBound = 1e-9;
// Later passes only pin, so that the passes cannot go round in a circle.
constexpr int kReleasingPasses = 2;

int triangle(int row) { return row * (row + 1) / 2; }

int blocks_in(const StepProblem& problem) { return static_cast<int>(problem.wanted.size()); }

// The inverse of the Cholesky factor of a block, of which the lower triangle is read.
Eigen::Matrix3d inverse_root(const Eigen::Matrix3d& block, double least_pivot) {
  const auto inverse_pivot = [&](double pivot) {
    return 1 / std::sqrt(std::max(pivot, least_pivot));
  };
  const double i0 = inverse_pivot(block(0, 0));
  const double l10 = block(1, 0) * i0;
  const double l20 = block(2, 0) * i0;
  const double i1 = inverse_pivot(block(1, 1) - l10 * l10);
  const double l21 = (block(2, 1) - l20 * l10) * i1;
  const double i2 = inverse_pivot(block(2, 2) - l20 * l20 - l21 * l21);
  const double m10 = -l10 * i0 * i1;
  Eigen::Matrix3d inverse;
  inverse << i0, 0, 0, m10, i1, 0, -(l20 * i0 + l21 * m10) * i2, -l21 * i1 * i2, i2;
  return inverse;
}

}  // namespace

void Stepper::solve(const StepProblem& problem, std::span<double> step) {
  const int blocks = blocks_in(problem);
  const int columns = problem.jacobian.columns();
  gram_.assign(triangle(blocks), Eigen::Matrix3d::Zero());
  factor_.resize(gram_.size());
  duals_.resize(blocks);
  wishes_.resize(columns);
  pins_.resize(columns);

  pin_columns_at_bounds(problem, step);
  for (int column = 0; column < columns; ++column) {
    if (pins_[column] == 0) add_to_gram(problem, column, 1);
  }
  for (int pass = 0; pass < problem.max_passes; ++pass) {
    factorise(problem);
    find_wishes(problem, step);
    if (pass + 1 == problem.max_passes || !revise_pins(problem, pass < kReleasingPasses, step))
      break;
  }
  for (int column = 0; column < columns; ++column) {
    if (pins_[column] != 0) continue;
    step[column] = std::clamp(wishes_[column], problem.lower[column], problem.upper[column]);
  }
}

// A first guess that is usually right: those already at a bound, with the slope leading past it.
// Until the last pass, `step` holds the bound for a pinned column and the pull for a free one.
void Stepper::pin_columns_at_bounds(const StepProblem& problem, std::span<double> step) {
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const bool at_lower = problem.lower[column] > -kAtBound;
    const bool at_upper = problem.upper[column] < kAtBound;
    pins_[column] = 0;
    step[column] = problem.pull[column];
    if (!at_lower && !at_upper) continue;

    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks_in(problem));
    double slope = problem.pull[column];
    for (int i = run.first; i < run.end; ++i) {
      slope += entries[i].dot(problem.wanted[i]) / problem.damping[i];
    }
    if (slope < 0 ? at_lower : at_upper) {
      pins_[column] = slope < 0 ? -1 : 1;
      step[column] = slope < 0 ? problem.lower[column] : problem.upper[column];
    }
  }
}

void Stepper::add_to_gram(const StepProblem& problem, int column, double sign) {
  const Eigen::Vector3d* entries = problem.jacobian.column(column);
  const JacobianMatrix::Run run = problem.jacobian.run(column, blocks_in(problem));
  for (int i = run.first; i < run.end; ++i) {
    const Eigen::Vector3d entry = sign * entries[i];
    Eigen::Matrix3d* row = &gram_[triangle(i)];
    for (int j = run.first; j <= i; ++j) row[j].noalias() += entry * entries[j].transpose();
  }
}

void Stepper::factorise(const StepProblem& problem) {
  for (int i = 0; i < blocks_in(problem); ++i) {
    Eigen::Matrix3d* row = &factor_[triangle(i)];
    for (int j = 0; j <= i; ++j) {
      const Eigen::Matrix3d* above = &factor_[triangle(j)];
      Eigen::Matrix3d rest = gram_[triangle(i) + j];
      const double ridge = problem.damping[i] + kRidge * (1 + std::abs(rest.trace()));
      for (int k = 0; k < j; ++k) rest.noalias() -= row[k] * above[k].transpose();
      if (j < i) {
        row[j].noalias() = rest * above[j].transpose();
      } else {
        rest.diagonal().array() += ridge;
        row[i] = inverse_root(rest, ridge);
      }
    }
  }
}

void Stepper::find_wishes(const StepProblem& problem, std::span<const double> step) {
  const int blocks = blocks_in(problem);
  std::ranges::copy(problem.wanted, duals_.begin());
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    if (step[column] == 0) continue;
    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks);
    for (int i = run.first; i < run.end; ++i) duals_[i] -= step[column] * entries[i];
  }

  for (int i = 0; i < blocks; ++i) {
    const Eigen::Matrix3d* row = &factor_[triangle(i)];
    Eigen::Vector3d rest = duals_[i];
    for (int j = 0; j < i; ++j) rest.noalias() -= row[j] * duals_[j];
    duals_[i].noalias() = row[i] * rest;
  }
  for (int i = blocks - 1; i >= 0; --i) {
    const Eigen::Matrix3d* row = &factor_[triangle(i)];
    const Eigen::Vector3d dual = row[i].transpose() * duals_[i];
    duals_[i] = dual;
    for (int j = 0; j < i; ++j) duals_[j].noalias() -= row[j].transpose() * dual;
  }

  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks);
    double wish = problem.pull[column];
    for (int i = run.first; i < run.end; ++i) wish += entries[i].dot(duals_[i]);
    wishes_[column] = wish;
  }
}

bool Stepper::revise_pins(const StepProblem& problem, bool may_release, std::span<double> step) {
  bool revised = false;
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const double wish = wishes_[column];
    const double lower = problem.lower[column];
    const double upper = problem.upper[column];
    int& pin = pins_[column];
    if (pin == 0 && (wish < lower || wish > upper)) {
      pin = wish < lower ? -1 : 1;
      step[column] = wish < lower ? lower : upper;
      add_to_gram(problem, column, -1);
      revised = true;
    } else if (may_release && upper - lower > kAtBound && pin * (wish - step[column]) < 0) {
      pin = 0;
      step[column] = problem.pull[column];
      add_to_gram(problem, column, 1);
      revised = true;
    }
  }
  return revised;
}

}  // namespace rigcast::ik
