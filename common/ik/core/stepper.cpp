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

int blocks_in(const StepProblem& problem) { return static_cast<int>(problem.wanted.size()); }

double column_times(const JacobianMatrix& jacobian, int column, std::span<const double> duals) {
  const double* entries = jacobian.column(column)->data();
  const JacobianMatrix::Run run = jacobian.run(column, static_cast<int>(duals.size() / 3));
  double sum = 0;
  for (int i = 3 * run.first; i < 3 * run.end; i += 3) {
    sum += entries[i] * duals[i] + entries[i + 1] * duals[i + 1] + entries[i + 2] * duals[i + 2];
  }
  return sum;
}

}  // namespace

void Stepper::solve(const StepProblem& problem, std::span<double> step) {
  const int rows = 3 * blocks_in(problem);
  const int columns = problem.jacobian.columns();
  const int packs_per_column = (rows + simd::kMaxLanes - 1) / simd::kMaxLanes;
  const int packs = rows * packs_per_column;
  kernels_ = choose_kernels();
  if (std::ssize(memory_) <= 3 * packs) memory_.resize(3 * packs + 1);
  std::fill_n(memory_.begin(), packs, simd::Pack());
  gram_ = {memory_.front().lane.data(), rows, packs_per_column * simd::kMaxLanes};
  ridge_.resize(rows);
  duals_.resize(rows);
  wishes_.resize(columns);
  pins_.resize(columns);

  pin_columns_at_bounds(problem, step);
  add_free_columns_to_gram(problem);
  for (int pass = 0; pass < problem.max_passes; ++pass) {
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
  const double* entries = problem.jacobian.column(column)->data();
  const JacobianMatrix::Run run = problem.jacobian.run(column, blocks_in(problem));
  kernels_.add_outer_products({&entries, 1}, 3 * run.first, 3 * run.end, sign, gram_);
}

// The joints of a limb move the same goals, and are added together.
void Stepper::add_free_columns_to_gram(const StepProblem& problem) {
  JacobianMatrix::Run shared;
  const auto flush = [&] {
    kernels_.add_outer_products(group_, 3 * shared.first, 3 * shared.end, 1, gram_);
    group_.clear();
  };
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks_in(problem));
    if (pins_[column] != 0 || run.first >= run.end) continue;
    if (run.first != shared.first || run.end != shared.end) flush();
    shared = run;
    group_.push_back(problem.jacobian.column(column)->data());
  }
  flush();
}

void Stepper::find_wishes(const StepProblem& problem, std::span<const double> step) {
  const int blocks = blocks_in(problem);
  const auto dual = [&](int block) { return Eigen::Vector3d::Map(&duals_[3 * block]); };
  for (int i = 0; i < blocks; ++i) {
    dual(i) = problem.wanted[i];
    const double* corner = gram_.entries + 3 * i * (gram_.stride + 1);
    const double trace = corner[0] + corner[gram_.stride + 1] + corner[2 * gram_.stride + 2];
    std::fill_n(&ridge_[3 * i], 3, problem.damping[i] + kRidge * (1 + std::abs(trace)));
  }
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    if (step[column] == 0) continue;
    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks);
    for (int i = run.first; i < run.end; ++i) dual(i) -= step[column] * entries[i];
  }

  kernels_.solve(gram_, ridge_.data(), gram_.entries + gram_.rows * gram_.stride, duals_.data());

  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    wishes_[column] = problem.pull[column] + column_times(problem.jacobian, column, duals_);
  }
}

void Stepper::solve_again(const JacobianMatrix& jacobian, std::span<const Eigen::Vector3d> wanted,
                          std::span<double> step) {
  for (std::size_t i = 0; i < wanted.size(); ++i) Eigen::Vector3d::Map(&duals_[3 * i]) = wanted[i];
  kernels_.solve(gram_, nullptr, gram_.entries + gram_.rows * gram_.stride, duals_.data());
  for (int column = 0; column < jacobian.columns(); ++column) {
    step[column] = pins_[column] == 0 ? column_times(jacobian, column, duals_) : 0;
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
