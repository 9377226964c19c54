#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "ik/jacobian_matrix.h"
#include "ik/mechanism.h"
#include "ik/probe.h"
#include "ik/problem.h"
#include "ik/selection.h"
#include "ik/variables.h"

namespace rigcast::ik {

// Three rows of residual, with lengths in units of the limb's.
struct Block {
  Eigen::Vector3d residual = Eigen::Vector3d::Zero();
  double error = 0;      // Its length, in the user's units.
  double tolerance = 0;  // In the same units.
  double scale = 1;      // From those to the residual's.
  double weight = 1;     // At most 1.
  int goal = 0;
  bool is_angle = false;
  // Once its level is solved a block is held: kept at the residual it was left with, or at zero if
  // it was met, with an error no larger than this.
  Eigen::Vector3d held_at = Eigen::Vector3d::Zero();
  double allowed_error = 0;

  [[nodiscard]] bool met() const { return error <= tolerance; }
  [[nodiscard]] bool held_unmet() const { return allowed_error > tolerance; }
};

// The blocks of one priority. Those before it are of higher ones.
struct Level {
  int first_block = 0;
  int end_block = 0;
};

double position_tolerance(const Skeleton& skeleton, const Options& options);

// A problem as least squares: variables, and residuals and their Jacobian as functions of them.
class Objective {
 public:
  // Keeps pointers to its first three arguments. The targets may change later; nothing else may.
  void build(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
             std::span<const double> pose);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  Variables& variables() { return variables_; }
  [[nodiscard]] const Variables& variables() const { return variables_; }
  [[nodiscard]] const Mechanism& mechanism() const { return mechanism_; }
  [[nodiscard]] std::span<const Level> levels() const { return levels_; }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::span<const Block> blocks(const Level& level) const {
    return blocks().first(level.end_block).subspan(level.first_block);
  }

  // Measures the blocks before `end_block`. What follows speaks of the values last evaluated.
  void evaluate(const Values& values, int end_block);

  [[nodiscard]] std::span<const Block> evaluated_blocks() const {
    return blocks().first(evaluated_blocks_);
  }
  [[nodiscard]] double cost(const Level& level) const;
  // Whether every block before `end_block` is within its allowed error.
  [[nodiscard]] bool satisfied(int end_block) const;

  void hold(const Level& level);
  // Releases all holds. Call it before each solve, for the targets may have changed.
  void start_over();

  // Finds the Jacobian and the bounds of a step. `values` must be those last evaluated.
  void linearise(const Values& values);
  [[nodiscard]] const JacobianMatrix& jacobian() const { return jacobian_; }
  std::span<double> lower() { return lower_; }
  std::span<double> upper() { return upper_; }

 private:
  struct Term {
    const Goal* goal = nullptr;
    int first_block = 0;
    int end_block = 0;
  };

  [[nodiscard]] double longest_limb(const Problem& problem) const;
  void add_terms(const Skeleton& skeleton, const Problem& problem, std::span<const double> pose,
                 double length);
  void add_columns(const Dependence& dependence);
  void add_general_columns(const Dependence& dependence, int reference);

  const Problem* problem_ = nullptr;
  Variables variables_;
  Mechanism mechanism_;
  Probe probe_;
  std::vector<Term> terms_;  // By priority.
  std::vector<Block> blocks_;
  std::vector<Level> levels_;
  int evaluated_blocks_ = -1;
  Values evaluated_values_;
  JacobianMatrix jacobian_;
  std::vector<double> lower_;
  std::vector<double> upper_;
};

}  // namespace rigcast::ik
