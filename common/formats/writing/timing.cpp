#include "common/formats/writing/timing.h"

#include <algorithm>
#include <cmath>

#include "common/animation/keys.h"
#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::formats {

std::vector<double> key_times_s(const Motion& motion) {
  std::vector<double> times_s = rigcast::key_times_s(motion, JointNames{});
  if (times_s.empty()) times_s.push_back(0);
  return times_s;
}

std::vector<double> frame_times_s(const Range& span_s, double frame_time_s) {
  // Times that were once floats overshoot a whole number of frames by a hair.
  constexpr double kSlackFrames = 1e-3;
  const double steps = std::ceil((span_s.upper - span_s.lower) / frame_time_s - kSlackFrames);
  if (!(steps < static_cast<double>(kMaxClipKeys))) {
    fail(ErrorCode::kResourceExhausted,
         "the clip would take {:.0f} frames, and the limit is {}; choose a lower frame rate", steps,
         kMaxClipKeys);
  }
  std::vector<double> times_s(static_cast<std::size_t>(std::max(steps, 0.0)) + 1);
  for (std::size_t i = 0; i < times_s.size(); ++i) {
    times_s[i] = span_s.lower + static_cast<double>(i) * frame_time_s;
  }
  return times_s;
}

bool is_piecewise_linear(const Track& track) {
  return track.interpolation == Interpolation::kLinear || track.times_s.size() == 1;
}

}  // namespace rigcast::formats
