#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::viewer::panels {

// One number of a joint, as a slider shows it.
struct SliderField {
  enum Unit { kDegrees, kLength, kWeight };

  std::string label;
  Unit unit = kDegrees;
  double value = 0;
  Range range;  // Finite: the limits, or a useful stretch where there are none.
};

// Empty for a fixed joint or a follower. A free rotation comes first, as a twist and two swings
// away from rest, for that is how its limits are given; then any translation and morph weights.
std::vector<SliderField> read_slider_fields(const Skeleton& skeleton, const SkeletonJoint& joint,
                                            std::span<const double> pose);

// The joint's values after its fields were edited. Values that have no field are taken from `pose`.
std::vector<double> values_from_fields(const SkeletonJoint& joint,
                                       std::span<const SliderField> fields,
                                       std::span<const double> pose);

}  // namespace rigcast::viewer::panels
