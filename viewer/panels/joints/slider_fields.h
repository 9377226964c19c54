#pragma once

#include <span>
#include <string>
#include <vector>

#include "kinematics/skeleton.h"

namespace rigcast::viewer::panels {

// One number of a joint, as a slider shows it.
struct Dial {
  enum Unit { kDegrees, kLength, kWeight };

  std::string label;
  Unit unit = kDegrees;
  double value = 0;
  Range range;  // Finite: the limits, or a useful stretch where there are none.
};

// Empty for a fixed joint or a follower. A free rotation comes first, as a twist and two swings
// away from rest, for that is how its limits are given; then any translation and morph weights.
std::vector<Dial> read_dials(const Skeleton& skeleton, const SkeletonJoint& joint,
                             std::span<const double> pose);

// The joint's own numbers, with those that have no dial as they are in `pose`.
std::vector<double> dialled_values(const SkeletonJoint& joint, std::span<const Dial> dials,
                                   std::span<const double> pose);

}  // namespace rigcast::viewer::panels
