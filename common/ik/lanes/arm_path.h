#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/ik/answer.h"
#include "common/ik/lanes/solver.h"
#include "common/ik/problem.h"
#include "common/ik/solve.h"

namespace rigcast::ik {

// Hands the commonest problem, one plain pose goal on a chain of scalar joints, to the SIMD solver.
class ArmPath {
 public:
  // False if the problem is not of that kind. Keeps pointers to the skeleton and the problem.
  bool prepare(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
               std::span<const double> pose, const Cancelled& cancelled);

  // Solves for the problem's present target, from the seed in `pose`. Returns the iterations used.
  // `admits` is as in arm::Options.
  int solve(Search search, std::span<double> pose,
            const std::function<bool(std::span<const double>)>& admits);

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
  std::span<const int> joints_;
  arm::Solver solver_;
  arm::Options options_;
  std::vector<arm::Target> targets_;
  std::vector<arm::Result> results_;
};

}  // namespace rigcast::ik
