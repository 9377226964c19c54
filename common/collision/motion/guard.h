#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/collision/motion/prover.h"

namespace rigcast::collision {

// Watches over the steps of a drag or a path, whose first pose need not be free. A pair that starts
// in collision may come out, and not go further in. No other pair may touch at all.
class Guard {
 public:
  // A pair that collides at the start, or all but does.
  struct Sunk {
    Pair pair;
    double distance = 0;
  };

  explicit Guard(Checker& checker) : checker_(checker), prover_(checker) {}

  void begin(std::span<const double> start);
  [[nodiscard]] std::span<const Sunk> sunk() const { return sunk_; }

  // The gap, beyond the margin, at which a sliding link is kept. It covers the curve of a step.
  [[nodiscard]] double skin() const;

  // The first blockage as the joints move steadily between two whole poses, if any.
  std::optional<Blockage> check(std::span<const double> from, std::span<const double> to);

  // Takes `pose` back toward `start`, the pose given to begin(), until the way there is open and it
  // has some room. Returns what was in the way, if anything.
  std::optional<Pair> stop_short(std::span<const double> start, std::span<double> pose);

 private:
  std::optional<Blockage> check_sunk(const Sunk& sunk, std::span<const double> from,
                                     std::span<const double> to);
  void place_between(std::span<const double> from, std::span<const double> to, double share);

  Checker& checker_;
  Prover prover_;
  std::vector<Sunk> sunk_;
  std::vector<Pair> sunk_pairs_;
  Pose between_;
};

}  // namespace rigcast::collision
