#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/collision/checker.h"
#include "common/collision/motion/course.h"
#include "common/collision/motion/sweep.h"

namespace rigcast::collision {

// Where a motion is not proved free.
struct Blockage {
  Pair pair;
  double share = 0;       // There the pair collides, or is too near to be proved apart.
  double free_until = 0;  // All before this share is proved free. 0 unless the first was asked for.
};

struct ProofOptions {
  // Whether to find the first blockage, which takes longer than finding any.
  bool first = false;
  // A proof takes about as many poses as the motion is long over its least gap. Past this many, the
  // motion counts as blocked.
  int max_poses = 4096;
  std::span<const Pair> ignored;  // Sorted.
};

// Proves motions free all along, not just at samples. It places the middle of a stretch, and a pair
// whose gap there exceeds the furthest that it can close is done with. Only the other pairs are
// looked at again, in what is left to either side.
class Prover {
 public:
  // It places poses in the checker.
  explicit Prover(Checker& checker) : checker_(checker) {}

  // Nothing if the course is free. `start` is its whole first pose.
  std::optional<Blockage> check(const Course& course, std::span<const double> start,
                                const ProofOptions& options);
  // For joints that move steadily from one whole pose to another.
  std::optional<Blockage> check(std::span<const double> from, std::span<const double> to,
                                const ProofOptions& options = {});

  // How fast a pair could close on the last course, from the pose that the checker has placed.
  double closing_speed(Pair pair);

 private:
  struct Stretch {
    double from = 0;
    double to = 1;
    // Its run of `pairs_`. Nothing stands for all pairs.
    std::optional<std::pair<std::size_t, std::size_t>> pairs;
  };

  std::optional<Pair> examine(const Stretch& stretch, const ProofOptions& options);
  bool gather_near_pairs(double half, std::span<const Pair> ignored);
  std::optional<Pair> split_crowded(const Stretch& stretch, const ProofOptions& options);
  [[nodiscard]] double proved_share(Pair pair, double half);
  void push(const Stretch& earlier, const Stretch& later);

  Checker& checker_;
  Sweep sweep_;
  Course steady_;
  std::vector<int> steady_joints_;
  Pose pose_;
  std::vector<Stretch> stretches_;
  std::vector<Pair> pairs_;
  std::vector<double> link_reach_;
  double resolution_ = 0;
};

}  // namespace rigcast::collision
