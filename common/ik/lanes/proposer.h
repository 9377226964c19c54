#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "common/ik/lanes/job.h"
#include "common/ik/solve.h"

// The SIMD path: quick attempts, in single precision, to meet all of a problem's goals at once. It
// only proposes. The core accepts or finishes what reaches, and takes over what does not.
namespace rigcast::ik::lanes {

bool supports(const Options& options);

// A proposal depends only on the arguments, the build and the CPU.
class Proposer {
 public:
  // False if the lanes cannot take the objective; see Compiler.
  bool prepare(const Objective& objective);

  // The lanes hold the seed and its restarts. The job lasts until the next call. On an arm,
  // `admits` may reject a pose that reaches. Adds to `iterations` the steps taken in sequence.
  const Job& propose(const Problem& problem, Search search, std::span<const double> seed,
                     const std::function<bool(const Job&)>& admits, const Cancelled& cancelled,
                     int& iterations);

  // The lanes hold different rows, and are refilled as they finish. `load` puts a row's targets
  // into the problem and returns its seed; `take` gets the rows in any order. None depends on
  // another. A row makes few restarts, so propose() may yet reach what it misses.
  void propose_rows(const Problem& problem, Search search, std::size_t rows,
                    const std::function<std::span<const double>(std::size_t)>& load,
                    const std::function<void(std::size_t, const Job&)>& take,
                    const Cancelled& cancelled);

  // For goals of several priorities that cannot all be met: the pose that comes nearest to the last
  // level's while it nearly meets the others. Null if it cannot meet even those.
  const Job* compromise(const Objective& objective, Search search, std::span<const double> seed,
                        const Cancelled& cancelled, int& iterations);

  // An arm has one effector, scalar joints and no caps, and gets hundreds of restarts.
  [[nodiscard]] bool is_arm() const { return context_.is_arm; }

 private:
  void run_search(Job& job, const Cancelled& cancelled, int& iterations);
  void descend_all(int rounds, const Cancelled& cancelled, int& iterations);
  void begin(const Problem& problem, Search search);
  Progress advance(int max_rounds, const Cancelled& cancelled);

  JobContext context_;
  std::array<Job, simd::kMaxLanes> jobs_;
  std::vector<float> best_compromise_;
  int rounds_per_poll_ = 1;
  int rounds_since_poll_ = 0;
};

}  // namespace rigcast::ik::lanes
