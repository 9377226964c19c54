#pragma once

#include <span>
#include <vector>

#include "arm/solver.h"
#include "ik/answer.h"
#include "ik/problem.h"
#include "ik/solve.h"

namespace rigcast::ik {

// Hands the commonest problem, one plain pose goal on a chain of scalar joints, to the SIMD solver.
class ArmPath {
 public:
  // False if the problem is not of that kind. Keeps pointers to the skeleton and the problem.
  bool prepare(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
               std::span<const double> pose, const Cancelled& cancelled);

  // Solves for the problem's present target, from the seed in `pose`. Returns the iterations used.
  int solve(Search search, std::span<double> pose);

  // Queues the problem's present target.
  void add_row();
  // Solves the queued rows, from the seeds in `values`, and empties the queue.
  void solve_rows(std::span<double> values);

  // Judges `answer.pose` by FK. If it reaches, fills in the rest of the answer but for `joints`
  // and `iterations`.
  bool confirm(Answer& answer) const;

 private:
  [[nodiscard]] arm::Target target() const;

  const Skeleton* skeleton_ = nullptr;
  const Problem* problem_ = nullptr;
  arm::Solver solver_;
  arm::Options options_;
  std::vector<arm::Target> targets_;
  std::vector<arm::Result> results_;
};

}  // namespace rigcast::ik
