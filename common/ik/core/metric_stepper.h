#pragma once

#include <Eigen/Core>
#include <vector>

namespace rigcast::ik {

// A StepProblem in which the columns are coupled: find the x within its bounds that minimises
//   x' H x / 2 + gradient' x + sum over rows of (J x - wanted)^2 / (2 damping).
struct MetricProblem {
  Eigen::MatrixXd hessian;  // Positive definite. Only the lower triangle is read.
  Eigen::VectorXd gradient;
  Eigen::MatrixXd rows;  // J', so a column for each row.
  Eigen::VectorXd wanted;
  Eigen::VectorXd damping;
  Eigen::VectorXd lower;  // The bounds must allow 0.
  Eigen::VectorXd upper;
};

// With H = L L', that is Stepper's problem for L' x. Bounds are not a box there, so the active
// set is taken out before H is factored.
class MetricStepper {
 public:
  // Each problem starts with the active set of the one before, until this is called.
  void clear_active_set() { active_set_.clear(); }

  // False if rounding left the problem without a solution.
  bool solve(const MetricProblem& problem, Eigen::VectorXd& step);

  // Adds to `step` the cheapest motion that changes the last problem's rows by `wanted`.
  void correct(const Eigen::VectorXd& wanted, Eigen::VectorXd& step);

  // For each row of the last step, what it still wants over its damping: the force that it exerts.
  [[nodiscard]] const Eigen::VectorXd& duals() const { return duals_; }

 private:
  bool factor(const MetricProblem& problem);
  void add_whitened(Eigen::VectorXd& step);
  bool revise_active_set(const MetricProblem& problem, bool may_release, Eigen::VectorXd& step);

  std::vector<int> active_set_;  // -1 at the lower bound, 1 at the upper, 0 if free.
  std::vector<int> free_;
  Eigen::MatrixXd factor_;         // L, over the free columns.
  Eigen::MatrixXd whitened_rows_;  // G = L^-1 J'
  Eigen::MatrixXd gram_factor_;    // Of G' G + damping.
  Eigen::VectorXd duals_;
  Eigen::VectorXd whitened_;
  Eigen::VectorXd slope_;
};

}  // namespace rigcast::ik
