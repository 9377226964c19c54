#include "common/ik/core/stepper.h"

#include <algorithm>
#include <cmath>

namespace rigcast::ik {
namespace {

// Keeps the factor finite at singular poses, relative to the diagonal.
constexpr double kRidge = 1e-13;
constexpr double kIdleRidge = 1e30;  // For an inequality that is not active.
constexpr double kAtBound = 1e-9;
// Later passes only add to the active set, so that they cannot cycle.
constexpr int kReleasingPasses = 2;
// Keeps the time of a step linear in the columns, where there are very many.
constexpr int kMaxWalkingPasses = 128;

int blocks_in(const StepProblem& problem) { return static_cast<int>(problem.wanted.size()); }

// The least by which a step may change an inequality row.
double floor_of(const StepProblem& problem, int row) {
  return problem.wanted[row / 3][row % 3] - problem.jacobian.room()[row];
}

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
  row_is_active_.resize(std::min(problem.jacobian.room().size(), 3 * problem.wanted.size()));
  if (row_is_active_.empty()) {
    solve_within_bounds(problem, step);
  } else {
    solve_with_inequalities(problem, step);
  }
}

// Rows join and leave the active set one at a time. Neighbouring points of one contact give nearly
// equal rows, which taken together would contradict each other.
void Stepper::solve_with_inequalities(const StepProblem& problem, std::span<double> step) {
  const int rows = static_cast<int>(row_is_active_.size());
  row_is_active_.assign(rows, false);
  active_wanted_.assign(problem.wanted.begin(), problem.wanted.end());
  StepProblem active = problem;
  active.wanted = active_wanted_;
  for (int pass = 0;; ++pass) {
    for (int row = 0; row < rows; ++row) {
      active_wanted_[row / 3][row % 3] = row_is_active_[row] ? floor_of(problem, row) : 0;
    }
    solve_within_bounds(active, step);
    if (!revise_active_rows(problem, pass < rows + kReleasingPasses, step)) return;
  }
}

bool Stepper::revise_active_rows(const StepProblem& problem, bool may_release,
                                 std::span<const double> step) {
  int pulling = -1;
  int broken = -1;
  double deepest = kAtBound;
  for (int row = 0; row < std::ssize(row_is_active_); ++row) {
    if (row_is_active_[row]) {
      if (may_release && duals_[row] < (pulling < 0 ? -kAtBound : duals_[pulling])) pulling = row;
      continue;
    }
    double shortfall = floor_of(problem, row);
    for (int column = 0; column < problem.jacobian.columns(); ++column) {
      shortfall -= step[column] * problem.jacobian.column(column)[row / 3][row % 3];
    }
    if (shortfall > deepest) {
      deepest = shortfall;
      broken = row;
    }
  }
  if (pulling < 0 && broken < 0) return false;
  row_is_active_[pulling >= 0 ? pulling : broken].flip();
  return true;
}

void Stepper::solve_within_bounds(const StepProblem& problem, std::span<double> step) {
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
  unconstrained_step_.resize(columns);
  active_set_.resize(columns);

  guess_active_set(problem, step);
  add_free_columns_to_gram(problem);
  if (problem.max_passes == kUntilOptimal) {
    walk_to_optimum(problem, step);
    return;
  }
  for (int pass = 0; pass < problem.max_passes; ++pass) {
    find_unconstrained_step(problem, step);
    if (pass + 1 == problem.max_passes ||
        !revise_active_set(problem, pass < kReleasingPasses, step))
      break;
  }
  for (int column = 0; column < columns; ++column) {
    if (active_set_[column] != 0) continue;
    step[column] =
        std::clamp(unconstrained_step_[column], problem.lower[column], problem.upper[column]);
  }
}

// A first guess that is usually right: those already at a bound, with the slope leading past it.
// Until the last pass, `step` holds the bound for an active column and the pull for a free one.
void Stepper::guess_active_set(const StepProblem& problem, std::span<double> step) {
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const bool at_lower = problem.lower[column] > -kAtBound;
    const bool at_upper = problem.upper[column] < kAtBound;
    active_set_[column] = 0;
    step[column] = problem.pull[column];
    if (!at_lower && !at_upper) continue;

    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks_in(problem));
    double slope = problem.pull[column];
    for (int i = run.first; i < run.end; ++i) {
      slope += entries[i].dot(problem.wanted[i]) / problem.damping[i];
    }
    if (slope < 0 ? at_lower : at_upper) {
      active_set_[column] = slope < 0 ? -1 : 1;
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
    if (active_set_[column] != 0 || run.first >= run.end) continue;
    if (run.first != shared.first || run.end != shared.end) flush();
    shared = run;
    group_.push_back(problem.jacobian.column(column)->data());
  }
  flush();
}

void Stepper::find_unconstrained_step(const StepProblem& problem, std::span<const double> step) {
  const int blocks = blocks_in(problem);
  const auto dual = [&](int block) { return Eigen::Vector3d::Map(&duals_[3 * block]); };
  for (int i = 0; i < blocks; ++i) {
    dual(i) = problem.wanted[i];
    const double* corner = gram_.entries + 3 * i * (gram_.stride + 1);
    const double trace = corner[0] + corner[gram_.stride + 1] + corner[2 * gram_.stride + 2];
    std::fill_n(&ridge_[3 * i], 3, problem.damping[i] + kRidge * (1 + std::abs(trace)));
  }
  for (std::size_t row = 0; row < row_is_active_.size(); ++row) {
    if (!row_is_active_[row]) ridge_[row] = kIdleRidge;
  }
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    if (step[column] == 0) continue;
    const Eigen::Vector3d* entries = problem.jacobian.column(column);
    const JacobianMatrix::Run run = problem.jacobian.run(column, blocks);
    for (int i = run.first; i < run.end; ++i) dual(i) -= step[column] * entries[i];
  }

  kernels_.solve(gram_, ridge_.data(), gram_.entries + gram_.rows * gram_.stride, duals_.data());

  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    unconstrained_step_[column] =
        problem.pull[column] + column_times(problem.jacobian, column, duals_);
  }
}

void Stepper::solve_again(const JacobianMatrix& jacobian, std::span<const Eigen::Vector3d> wanted,
                          std::span<double> step) {
  for (std::size_t i = 0; i < wanted.size(); ++i) Eigen::Vector3d::Map(&duals_[3 * i]) = wanted[i];
  kernels_.solve(gram_, nullptr, gram_.entries + gram_.rows * gram_.stride, duals_.data());
  for (int column = 0; column < jacobian.columns(); ++column) {
    step[column] = active_set_[column] == 0 ? column_times(jacobian, column, duals_) : 0;
  }
}

bool Stepper::revise_active_set(const StepProblem& problem, bool may_release,
                                std::span<double> step) {
  bool revised = false;
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const double unconstrained = unconstrained_step_[column];
    const double lower = problem.lower[column];
    const double upper = problem.upper[column];
    int& side = active_set_[column];
    if (side == 0 && (unconstrained < lower || unconstrained > upper)) {
      side = unconstrained < lower ? -1 : 1;
      step[column] = unconstrained < lower ? lower : upper;
      add_to_gram(problem, column, -1);
      revised = true;
    } else if (may_release && upper - lower > kAtBound &&
               side * (unconstrained - step[column]) < 0) {
      side = 0;
      step[column] = problem.pull[column];
      add_to_gram(problem, column, 1);
      revised = true;
    }
  }
  return revised;
}

// The primal active-set method, from the zero step.
void Stepper::walk_to_optimum(const StepProblem& problem, std::span<double> step) {
  walked_.assign(step.size(), 0);
  const int passes = std::min(2 * problem.jacobian.columns() + 4, kMaxWalkingPasses);
  for (int pass = 0; pass < passes; ++pass) {
    find_unconstrained_step(problem, step);
    if (!walk_until_blocked(problem, step) && !release_one(problem, step)) break;
  }
  std::ranges::copy(walked_, step.begin());
}

// Moves the free columns toward their optimum. True if one met its bound, and is now active.
bool Stepper::walk_until_blocked(const StepProblem& problem, std::span<double> step) {
  double share = 1;
  int blocker = -1;
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const double goal = unconstrained_step_[column];
    const double bound = std::clamp(goal, problem.lower[column], problem.upper[column]);
    if (active_set_[column] != 0 || bound == goal) continue;
    const double room = (bound - walked_[column]) / (goal - walked_[column]);
    if (room < share) {
      share = room;
      blocker = column;
    }
  }
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    if (active_set_[column] != 0) continue;
    walked_[column] =
        std::clamp(walked_[column] + share * (unconstrained_step_[column] - walked_[column]),
                   problem.lower[column], problem.upper[column]);
  }
  if (blocker < 0) return false;
  active_set_[blocker] = unconstrained_step_[blocker] < problem.lower[blocker] ? -1 : 1;
  step[blocker] = walked_[blocker];
  add_to_gram(problem, blocker, -1);
  return true;
}

// Frees the active column that pulls hardest away from its bound. False if none does.
bool Stepper::release_one(const StepProblem& problem, std::span<double> step) {
  double hardest = kAtBound;
  int freed = -1;
  for (int column = 0; column < problem.jacobian.columns(); ++column) {
    const double inward = active_set_[column] * (step[column] - unconstrained_step_[column]);
    if (inward > hardest && problem.upper[column] - problem.lower[column] > kAtBound) {
      hardest = inward;
      freed = column;
    }
  }
  if (freed < 0) return false;
  active_set_[freed] = 0;
  step[freed] = problem.pull[freed];
  add_to_gram(problem, freed, 1);
  return true;
}

}  // namespace rigcast::ik
