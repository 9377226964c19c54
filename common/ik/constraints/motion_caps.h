#pragma once

#include "common/ik/problem.h"

// Caps on motion and speed limits are both bounds on how far a joint may move from the seed.
namespace rigcast::ik {

struct MotionCaps {
  double turn_rad = kUnbounded;
  double slide = kUnbounded;  // For each coordinate.
};

// `setting` is the joint's own, or a blank one.
MotionCaps motion_caps(const SkeletonJoint& joint, const Options& options,
                       const JointSetting& setting);

bool has_caps(const Options& options);

// Whether a natural solve carries on from its seed, and does not look for the likeliest pose of
// all.
inline bool keeps_seed(const Options& options) {
  return options.search == Search::kLocal || has_caps(options);
}

}  // namespace rigcast::ik
