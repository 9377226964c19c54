#pragma once

#include <chrono>
#include <cstdint>

#include "server/rigs/snapshot.h"

namespace rigcast::state {

// Frames are counted from the clock's epoch. So playback cannot drift, every rig changes frame at
// the same moments, and all who ask within one frame get the same pose.
inline constexpr int kFramesPerSecond = 60;
using Frames = std::chrono::duration<std::int64_t, std::ratio<1, kFramesPerSecond>>;

// Through microseconds, for sixtieths of a nanosecond since the epoch come near to overflowing.
inline Frames frame_at(Time time) {
  return floor<Frames>(floor<std::chrono::microseconds>(time.time_since_epoch()));
}

inline Time start_of(Frames frame) { return Time(ceil<std::chrono::microseconds>(frame)); }

inline double in_seconds(Frames frames) {
  return static_cast<double>(frames.count()) / kFramesPerSecond;
}

}  // namespace rigcast::state
