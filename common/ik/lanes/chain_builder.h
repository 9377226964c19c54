#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "common/ik/lanes/chain.h"
#include "common/ik/lanes/solver.h"

namespace rigcast::arm {

// What a chain was built from, to tell whether it still stands.
struct ChainSource {
  // Stands for the skeleton. Unlike an address, it cannot be reused by another.
  std::weak_ptr<const void> rig;
  Tip tip;
  std::vector<int> joints;
  std::vector<std::pair<int, double>> held;  // Places in the pose, and the values folded in.

  [[nodiscard]] bool matches(const Skeleton& skeleton, std::span<const double> pose,
                             const Tip& other_tip, std::span<const int> other_joints) const;
};

// Fills `source`, and `chain` unless it returns false. See Solver::prepare().
bool build_chain(const Skeleton& skeleton, std::span<const double> pose, const Tip& tip,
                 std::span<const int> joints, Chain& chain, ChainSource& source);

}  // namespace rigcast::arm
