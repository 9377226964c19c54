#pragma once

#include <span>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// Writes the track's value at a time into `values`, which is as wide as its channel.
void sample_track(const Track& track, double time_s, std::span<double> values);

// The same curve as a kSmooth track, as a kCubic one. Any other track is returned as it is.
Track with_explicit_tangents(Track track);

// Overwrites the parts of `pose` that the clip drives. Limits are ignored. Does not allocate.
void sample_clip(const SkeletonClip& clip, double time_s, std::span<double> pose);

}  // namespace rigcast
