#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/core/jacobian_matrix.h"
#include "common/ik/mechanism/kernels.h"
#include "common/simd/pack.h"

namespace rigcast::ik {

// A few passes, each revising the whole active set, are quickest where few columns meet a bound.
// Under speed limits most do, and such passes leave constraints broken. With this the set changes
// one column at a time, and every point on the way keeps the bounds.
inline constexpr int kUntilOptimal = 0;

// The linear problem behind one step: find the x within its bounds that minimises
//   |x - pull|^2 + sum over blocks of |J x - wanted|^2 / damping.
// A block with next to no damping is a constraint, and one with a huge damping is ignored. A row
// that has room in the Jacobian counts only where J x falls below wanted - room.
struct StepProblem {
  const JacobianMatrix& jacobian;
  std::span<const Eigen::Vector3d> wanted;  // For each of the leading blocks that take part.
  std::span<const double> damping;
  std::span<const double> pull;  // For each column, as are the bounds, which must allow 0.
  std::span<const double> lower;
  std::span<const double> upper;
  int max_passes = 1;  // Or kUntilOptimal.
};

// Solves it as x = pull + J'y with (J J' + damping) y = wanted - J pull, in time linear in the
// columns. Columns that hit a bound join the active set: they stay at the bound, and the rest are
// solved again, so that the other joints make up for them. Inequality rows join it likewise.
class Stepper {
 public:
  void solve(const StepProblem& problem, std::span<double> step);

  // Solves for other wanted changes with the last problem's Jacobian, damping and active set, and
  // no pull or bounds. That costs a small part of what solve() does.
  void solve_again(const JacobianMatrix& jacobian, std::span<const Eigen::Vector3d> wanted,
                   std::span<double> step);

  // The last step as it would have been without bounds.
  [[nodiscard]] std::span<const double> unconstrained_step() const { return unconstrained_step_; }

 private:
  void solve_within_bounds(const StepProblem& problem, std::span<double> step);
  void solve_with_inequalities(const StepProblem& problem, std::span<double> step);
  bool revise_active_rows(const StepProblem& problem, bool may_release,
                          std::span<const double> step);
  void guess_active_set(const StepProblem& problem, std::span<double> step);
  void add_to_gram(const StepProblem& problem, int column, double sign);
  void add_free_columns_to_gram(const StepProblem& problem);
  void find_unconstrained_step(const StepProblem& problem, std::span<const double> step);
  bool revise_active_set(const StepProblem& problem, bool may_release, std::span<double> step);
  void walk_to_optimum(const StepProblem& problem, std::span<double> step);
  bool walk_until_blocked(const StepProblem& problem, std::span<double> step);
  bool release_one(const StepProblem& problem, std::span<double> step);

  Kernels kernels_ = {};
  Symmetric gram_;                  // J J' over the free columns.
  std::vector<simd::Pack> memory_;  // For that, and then for its factors.
  std::vector<const double*> group_;
  std::vector<double> ridge_;
  std::vector<double> duals_;
  std::vector<double> unconstrained_step_;
  std::vector<double> walked_;
  std::vector<int> active_set_;      // -1 at the lower bound, 1 at the upper, 0 if free.
  std::vector<bool> row_is_active_;  // For each inequality.
  std::vector<Eigen::Vector3d> active_wanted_;
};

}  // namespace rigcast::ik
