#pragma once

#include <vector>

#include "common/model/clip.h"

// The times at which a clip is sampled for a format that cannot take its tracks as they are.
namespace rigcast::formats {

inline constexpr double kDefaultFrameRateHz = 60;

// Every time at which any track has a key, in order. Just 0 if there are no tracks.
std::vector<double> key_times_s(const Motion& motion);

// Even steps from the start of `span_s` to the first that is not before its end. Throws if they are
// more than a clip may have.
std::vector<double> frame_times_s(const Range& span_s, double frame_time_s);

// Whether straight lines between its keys, or even turns for a rotation, follow the track exactly.
bool is_piecewise_linear(const Track& track);

}  // namespace rigcast::formats
