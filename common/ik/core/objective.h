#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/ik/answer.h"
#include "common/ik/core/jacobian_matrix.h"
#include "common/ik/goals/context.h"
#include "common/ik/mechanism/mechanism.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/mechanism/variables.h"
#include "common/ik/problem.h"

namespace rigcast::ik {

// Three rows of residual, with lengths in units of the limb's.
struct Block {
  Eigen::Vector3d residual = Eigen::Vector3d::Zero();
  double error = 0;      // Its length, in the user's units.
  double tolerance = 0;  // In the same units.
  double scale = 1;      // From those to the residual's.
  double weight = 1;     // At most 1.
  int goal = 0;          // Into Objective::goals().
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

// A problem as least squares: variables, and residuals and their Jacobian as functions of them.
class Objective {
 public:
  // Keeps pointers to its first three arguments. Targets, slack and the posture's values may change
  // later; nothing else may.
  void build(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
             std::span<const double> pose);

  [[nodiscard]] const Skeleton& skeleton() const { return context_.skeleton(); }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  // The problem's goals, then the rows of its loops, then one blank goal that stands for any
  // clearance rows. Those two are the constraints, and make the first level.
  [[nodiscard]] std::span<const Goal* const> goals() const { return goals_; }
  [[nodiscard]] bool is_constraint(int goal) const { return goal >= std::ssize(problem_->goals); }
  // How many blocks they have, which come first.
  [[nodiscard]] int constraint_blocks() const {
    return !blocks_.empty() && is_constraint(blocks_.front().goal) ? levels_.front().end_block : 0;
  }
  // Of those, the first this many hold the clearance rows. Their residual is what is lacking.
  [[nodiscard]] int clearance_blocks() const { return static_cast<int>(room_.size() / 3); }
  // How far each of those rows is from being broken, as last evaluated.
  [[nodiscard]] std::span<const double> room() const { return room_; }
  Variables& variables() { return variables_; }
  [[nodiscard]] const Variables& variables() const { return variables_; }
  [[nodiscard]] const Mechanism& mechanism() const { return mechanism_; }
  // The length that counts as much as a radian.
  [[nodiscard]] double limb_length() const { return limb_length_; }
  [[nodiscard]] std::span<const Level> levels() const { return levels_; }
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::span<const Block> blocks(const Level& level) const {
    return blocks().first(level.end_block).subspan(level.first_block);
  }

  // Measures the blocks before `end_block`. What follows speaks of the values last evaluated.
  void evaluate(const Values& values, int end_block);

  // Only fills in each goal's errors, which is quicker. It leaves nothing evaluated.
  void measure(const Values& values, std::span<GoalResult> results);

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
  // Adds the second derivatives of forces . residuals to a lower triangle, as far as they come from
  // points that joints carry round in the world. It must follow linearise().
  void add_curvature(const Eigen::VectorXd& forces, Eigen::MatrixXd& hessian) const;
  std::span<double> lower() { return lower_; }
  std::span<double> upper() { return upper_; }

 private:
  struct Term {
    const Goal* goal = nullptr;
    int index = 0;
    int first_block = 0;
    int end_block = 0;
  };

  [[nodiscard]] double longest_limb(const Skeleton& skeleton) const;
  void add_terms(const Skeleton& skeleton, const Problem& problem, std::span<const double> pose,
                 double length);
  void add_clearance_blocks(double length);
  void evaluate_clearances();
  void add_columns(const JacobianTerm& term);
  void add_general_columns(const JacobianTerm& term, int reference);

  const Problem* problem_ = nullptr;
  std::vector<const Goal*> goals_;
  std::span<const ClearanceRow> clearances_;
  std::vector<double> room_;  // See JacobianMatrix.
  double limb_length_ = 1;
  Variables variables_;
  Mechanism mechanism_;
  GoalContext context_;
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
