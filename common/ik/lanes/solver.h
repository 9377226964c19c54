#pragma once

#include <array>
#include <memory>
#include <span>

#include "common/ik/lanes/request.h"

namespace rigcast {
struct Skeleton;
}

// IK for one goal at the end of one chain, with one attempt in each SIMD lane.
namespace rigcast::arm {

// What the goal is set for.
struct Tip {
  int node = 0;
  std::array<double, 3> point_in_node = {0, 0, 0};
  bool position = true;
  bool rotation = true;  // Of the node's nearest_rotation().

  bool operator==(const Tip&) const = default;
};

// Holds a prepared chain and the memory to solve it, so keep one for each thread. Answers depend
// only on the arguments, the build and the CPU. After prepare(), nothing allocates.
class Solver {
 public:
  Solver();
  ~Solver();
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;

  // `joints` are the independent joints that may move, as indices into Skeleton::joints; all others
  // are held as `pose` has them. Returns false if this solver does not fit: `joints` is empty, one
  // of them is not revolute, continuous or prismatic or does not move the tip, or one turns under
  // shear or non-uniform scale. Costs only a comparison if the arguments
  // and the held joints on the chain are the same as last time.
  [[nodiscard]] bool prepare(const Skeleton& skeleton, std::span<const double> pose, const Tip& tip,
                             std::span<const int> joints);

  // `pose` is the whole pose: the seed on entry, clamped if need be, and the answer on return.
  // The lanes hold the seed and restarts.
  Result solve(const Target& target, const Options& options, std::span<double> pose);

  // `values` has a row for each target, with a number for each of `joints` in their order: the
  // seed on entry and the answer on return. The lanes hold different rows and are refilled as they
  // finish. A row's answer depends on no other row.
  void solve_batch(std::span<const Target> targets, const Options& options,
                   std::span<double> values, std::span<Result> results);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rigcast::arm
