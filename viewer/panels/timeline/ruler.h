#pragma once

#include <algorithm>

#include "common/model/joint.h"

namespace rigcast::viewer::panels {

// Which times lie where across the screen.
struct Ruler {
  float left = 0;
  float right = 1;
  Range span_s{0, 1};

  [[nodiscard]] double pixel_s() const {
    return (span_s.upper - span_s.lower) / std::max(right - left, 1.0F);
  }
  // A time far outside the span comes just outside it.
  [[nodiscard]] float x(double time_s) const {
    constexpr double kMargin = 100;
    return static_cast<float>(
        std::clamp(left + (time_s - span_s.lower) / pixel_s(), left - kMargin, right + kMargin));
  }
  [[nodiscard]] double time_s(float at_x) const {
    return span_s.lower + (std::clamp(at_x, left, std::max(left, right)) - left) * pixel_s();
  }
};

}  // namespace rigcast::viewer::panels
