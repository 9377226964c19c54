#pragma once

#include <optional>
#include <span>

#include "common/humanoid/body/figure.h"

namespace rigcast::humanoid {

// The motors of one robot joint lie within this share of a bone's length from each other.
inline constexpr double kClusterShare = 0.3;

// How nearly a one-axis joint turns about a direction: 1 for a twist, and 0 for a bend or a ball.
double twist_share(const Figure& figure, int node, const Eigen::Vector3d& direction);

// A chain of nodes read as an arm or a leg.
struct LimbReading {
  LimbNodes nodes;
  double misfit = 0;  // How far its proportions are from a person's, as a sum of squares.
};

// The reading with the least misfit. `chain` runs from the trunk to a tip, and `root` is halfway
// between its first node and that of its twin.
std::optional<LimbReading> read_limb(const Figure& figure, std::span<const int> chain,
                                     const Eigen::Vector3d& root, const LimbParts& parts);

}  // namespace rigcast::humanoid
