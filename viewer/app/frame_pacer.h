#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "viewer/render/quality.h"

namespace rigcast::viewer {

// Says when to draw, and how well: only after a change, at most 60 times a second (a swap interval
// does not hold everywhere), and once more at a better quality when things have come to rest.
class FramePacer {
 public:
  using Clock = std::chrono::steady_clock;

  FramePacer(const Quality& moving, const Quality& resting) : moving_(moving), resting_(resting) {}

  void note_change() { changed_ = true; }

  // Delays the next frame a little, so that it can show a reply that is about to arrive. Only the
  // first call after each frame counts.
  void defer(Clock::duration time) {
    if (not_before_ <= last_start_) not_before_ = Clock::now() + time;
  }

  [[nodiscard]] const Quality& resting() const { return resting_; }

  // How long may be slept. Unset if nothing is left to draw.
  [[nodiscard]] std::optional<Clock::duration> time_to_next(Clock::time_point now) const {
    if (changed_)
      return std::max<Clock::time_point>(last_start_ + kFrameInterval, not_before_) - now;
    if (to_refine_) return last_end_ + kRestAfter - now;
    return std::nullopt;
  }

  // Calls draw(quality) if a frame is due.
  template <class Draw>
  void draw_if_due(Draw draw) {
    const Clock::time_point now = Clock::now();
    const auto wait = time_to_next(now);
    if (!wait || wait->count() > 0) return;
    const Quality& quality = changed_ ? moving_ : resting_;
    changed_ = false;
    to_refine_ = quality != resting_;
    last_start_ = now;
    draw(quality);
    last_end_ = Clock::now();
  }

 private:
  static constexpr std::chrono::microseconds kFrameInterval{16'600};
  static constexpr std::chrono::milliseconds kRestAfter{350};

  Quality moving_;
  Quality resting_;
  bool changed_ = true;
  bool to_refine_ = false;
  Clock::time_point last_start_;
  Clock::time_point last_end_;
  Clock::time_point not_before_;
};

}  // namespace rigcast::viewer
