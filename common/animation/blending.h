#pragma once

#include <span>
#include <vector>

#include <functional>
#include "common/kinematics/skeleton.h"

namespace rigcast {

// Moves the joints of a subtree, or all for node -1, from `pose` toward `target`: not at all for a
// weight of 0, wholly for 1. Rotations go the short way round.
void blend_toward(const Skeleton& skeleton, std::span<const double> target, double weight,
                  int subtree, std::span<double> pose);

struct Layer {
  int clip = 0;
  double weight = 1;
  int subtree = -1;
  double offset_s = 0;
};

// A clip with others laid over it. Clips and nodes are indices into a skeleton.
struct Mix {
  int clip = 0;
  std::vector<Layer> layers;
  bool loop = false;
};

// Gives a clip as it plays, by its index; see pinning/played_clips.h. Empty takes it as it is
// keyed.
using ClipLookup = std::function<const SkeletonClip&(int)>;

Range clip_span_s(const SkeletonClip& clip);

// A time outside the span, moved by whole laps to lie within it.
double looped_time_s(double time_s, const Range& span_s);

// Overwrites what the clips drive. `time_s` is on the main clip's axis and counts on through its
// laps, so that layers of other lengths do not jump when it loops.
void sample_mix(const Skeleton& skeleton, const Mix& mix, double time_s, std::span<double> pose,
                const ClipLookup& played = {});

}  // namespace rigcast
