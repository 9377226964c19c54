#pragma once

#include <memory>
#include <span>

#include "ik/arm_path.h"
#include "ik/core.h"
#include "ik/selection.h"
#include "ik/solve.h"

namespace rigcast::ik {

// The two solvers, and the choice between them.
struct Workspace::Parts {
  // Checks a problem, copies it and sets up for it, unless only its targets differ from the last
  // one's. The skeleton and `cancelled` must outlive the solves that follow, between which only the
  // targets and the seeds of the moving joints may change.
  void open(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
            const Cancelled& cancelled);
  // The same for a batch or a path, with the seed in `row_answer`.
  void open_rows(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
                 const Cancelled& cancelled);

  // `answer.pose` is the seed on entry. Fills in all the rest but `joints`.
  void solve(Search search, Answer& answer);
  // Takes over a pose from the arm path: confirms it, or has the core finish and explain it.
  void conclude(Answer& answer);

  Problem problem;
  Selection selection;
  ArmPath arm_path;
  bool fits_arm = false;
  Answer row_answer;

 private:
  void adopt(const Skeleton& skeleton, const Problem& given, std::span<const double> seed,
             const Cancelled& cancelled);
  void solve_by_core(Search search, Answer& answer);

  const Skeleton* skeleton_ = nullptr;  // Null unless `selection` is for `problem`.
  std::weak_ptr<const Rig> rig_;        // Tells it from a later skeleton at the same address.
  const Cancelled* cancelled_ = nullptr;
  Core core_;
  bool core_ready_ = false;
};

}  // namespace rigcast::ik
