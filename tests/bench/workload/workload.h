#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/ik/problem.h"
#include "tests/bench/bench/robots.h"
#include "tests/bench/peers/kdl_chain.h"

namespace rigcast::bench {

inline constexpr double kTolerance = KdlChain::kTolerance;  // Metres and radians.

enum class Draw {
  kCold,        // Targets from poses uniform within limits; the seed is mid-range.
  kWarm,        // The same targets; each seed is within 0.05 rad of the pose that made its target.
  kNearMiddle,  // Targets from poses within 0.5 rad of mid-range, which is the seed.
};

// Reachable pose goals for a robot's tips, and the judge of anyone's answers to them. Seeds and
// answers are rows of the numbers of `joints`.
class Workload {
 public:
  Workload(const Skeleton& skeleton, const std::vector<int>& tips, Draw draw, std::size_t count);

  [[nodiscard]] std::span<const double> target(std::size_t row) const;
  [[nodiscard]] std::span<double> row_of(std::vector<double>& rows, std::size_t row) const;

  // Whether the answer is within limits and, by KDL's FK, within tolerance.
  [[nodiscard]] bool solves(std::size_t row, std::span<const double> answer);
  [[nodiscard]] double share_solved(std::vector<double>& answers);

  // Without mimics among the joints, the peers' configurations are the same as our rows.
  [[nodiscard]] bool suits_peers() const;

  const Skeleton& skeleton;
  std::vector<int> tips;
  std::size_t count;
  ik::Problem problem;  // A warm start has the default search, and the others the fastest.
  std::vector<int> joints;
  std::size_t width = 0;
  Pose middle;
  std::vector<double> targets;
  std::vector<double> seeds;

 private:
  std::vector<KdlChain> judges_;
};

}  // namespace rigcast::bench
