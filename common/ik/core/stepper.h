#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "ik/jacobian_matrix.h"
#include "ik/kernels.h"
#include "simd/pack.h"

namespace rigcast::ik {

// The linear problem behind one step: find the x within its bounds that minimises
//   |x - pull|^2 + sum over blocks of |J x - wanted|^2 / damping.
// A block with next to no damping is a constraint, and one with a huge damping is ignored.
struct StepProblem {
  const JacobianMatrix& jacobian;
  std::span<const Eigen::Vector3d> wanted;  // For each of the leading blocks that take part.
  std::span<const double> damping;
  std::span<const double> pull;  // For each column, as are the bounds, which must allow 0.
  std::span<const double> lower;
  std::span<const double> upper;
  int max_passes = 1;
};

// Solves it as x = pull + J'y with (J J' + damping) y = wanted - J pull, in time linear in the
// columns. Columns that hit a bound are pinned there and the rest solved again, so that the other
// joints make up for them.
class Stepper {
 public:
  void solve(const StepProblem& problem, std::span<double> step);

  // Solves for other wanted changes with the last problem's Jacobian, damping and pins, and no
  // pull or bounds. That costs a small part of what solve() does.
  void solve_again(const JacobianMatrix& jacobian, std::span<const Eigen::Vector3d> wanted,
                   std::span<double> step);

  // Where each entry would have gone but for its bounds.
  [[nodiscard]] std::span<const double> wishes() const { return wishes_; }

 private:
  void pin_columns_at_bounds(const StepProblem& problem, std::span<double> step);
  void add_to_gram(const StepProblem& problem, int column, double sign);
  void add_free_columns_to_gram(const StepProblem& problem);
  void find_wishes(const StepProblem& problem, std::span<const double> step);
  bool revise_pins(const StepProblem& problem, bool may_release, std::span<double> step);

  Kernels kernels_ = {};
  Symmetric gram_;                  // J J' over the free columns.
  std::vector<simd::Pack> memory_;  // For that, and then for its factors.
  std::vector<const double*> group_;
  std::vector<double> ridge_;
  std::vector<double> duals_;
  std::vector<double> wishes_;
  std::vector<int> pins_;  // -1 at the lower bound, 1 at the upper, 0 if free.
};

}  // namespace rigcast::ik
