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

// What is asked for the pose that was drawn.
enum class Request {
  kPlain,     // A pose goal for each tip, in the world.
  kRelative,  // The same, relative to the rig's first node.
  kSlack,     // The same, give or take 1 cm and 0.05 rad, with the spin about z free.
  kAim,       // The tip's z points at what lies 0.5 m along it.
  kAlign,     // The tip's position, and the direction of its z.
  kTimeStep,  // A plain request with 0.1 s to get there.
  kPosture,   // A plain request that prefers mid-range.
  kFarTip,    // The last tip's target is 3 m further along x, and has the lowest priority.
};

struct Task {
  Draw draw = Draw::kCold;
  ik::Search search = ik::Search::kNearest;
  Request request = Request::kPlain;
};

// Reachable pose goals for a robot's tips, and the judge of anyone's answers to them. Seeds and
// answers are rows of the numbers of `joints`.
class Workload {
 public:
  Workload(const Skeleton& skeleton, const std::vector<int>& tips, const Task& task,
           std::size_t count);

  [[nodiscard]] std::span<const double> target(std::size_t row) const;
  [[nodiscard]] std::span<const ik::Goal> goals(std::size_t row) const;
  [[nodiscard]] std::span<double> row_of(std::vector<double>& rows, std::size_t row) const;

  // Whether the answer is within limits and, by KDL's FK, meets the goals of top priority.
  [[nodiscard]] bool solves(std::size_t row, std::span<const double> answer);
  [[nodiscard]] double share_solved(std::vector<double>& answers);

  // The mean of the Euclidean distances between the answers and their seeds.
  [[nodiscard]] double mean_motion(std::vector<double>& answers);

  // Without mimics among the joints, the peers' configurations are the same as our rows.
  [[nodiscard]] bool suits_peers() const;

  const Skeleton& skeleton;
  std::vector<int> tips;
  std::size_t count;
  ik::Problem problem;
  std::vector<int> joints;
  std::size_t width = 0;
  Pose middle;
  std::vector<double> targets;
  std::vector<double> seeds;

 private:
  void add_row(const Pose& truth, Request request);

  std::vector<KdlChain> judges_;
  std::vector<ik::Goal> goals_;  // Row after row.
};

}  // namespace rigcast::bench
