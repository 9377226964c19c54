#pragma once

#include <span>

#include "ik/arm_path.h"
#include "ik/core.h"
#include "ik/selection.h"
#include "ik/solve.h"

namespace rigcast::ik {

// The two solvers, and the choice between them.
struct Workspace::Parts {
  // Checks the problem and sets up for it. The arguments must outlive the solves that follow,
  // between which only the targets and the seeds of the moving joints may change.
  void open(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
            const Cancelled& cancelled);
  // Opens `row_problem`, a copy of the problem for rows to write their targets in, with the seed
  // in `row_answer`.
  void open_rows(const Skeleton& skeleton, const Problem& problem, std::span<const double> seed,
                 const Cancelled& cancelled);

  // `answer.pose` is the seed on entry. Fills in all the rest but `joints`.
  void solve(Search search, Answer& answer);
  // Takes over a pose from the arm path: confirms it, or has the core finish and explain it.
  void conclude(Answer& answer);
  // For when a seed has changed what the core holds still, such as a character's scale.
  void forget_mechanism() { core_ready_ = false; }

  Selection selection;
  ArmPath arm_path;
  bool fits_arm = false;
  Problem row_problem;
  Answer row_answer;

 private:
  void solve_by_core(Search search, Answer& answer);

  const Skeleton* skeleton_ = nullptr;
  const Problem* problem_ = nullptr;
  const Cancelled* cancelled_ = nullptr;
  Core core_;
  bool core_ready_ = false;
};

}  // namespace rigcast::ik
