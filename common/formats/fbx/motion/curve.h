#pragma once

#include <vector>

#include "common/formats/fbx/job.h"

namespace rigcast::formats::fbx {

// One number over time. It holds its first and last values outside its keys.
struct Curve {
  // How it goes from a key to the next.
  enum class Segment { kHold, kHoldNext, kLinear, kCubic };

  // A Bezier handle.
  struct Tangent {
    double slope_per_s = 0;
    double weight = 1.0 / 3;  // Its length in time, as a share of its segment.
  };

  struct Key {
    double time_s = 0;
    double value = 0;
    Segment segment = Segment::kLinear;
    Tangent in;
    Tangent out;
  };

  std::vector<Key> keys;  // In order of time.
  // Whether the file has it repeat or run on outside its keys, which at() does not do.
  bool extends_before = false;
  bool extends_after = false;

  // There must be a key.
  [[nodiscard]] double at(double time_s) const;
  [[nodiscard]] bool varies() const;
  // Whether it changes between two keys that are more than a frame apart.
  [[nodiscard]] bool is_sparse(double frame_s) const;

  // Adds the times between which it is smooth: its keys, and a moment beside each jump.
  void add_corners(std::vector<double>& times_s) const;
};

// Whether the time between two keys leaves a frame to be interpolated.
inline bool spans_frames(double duration_s, double frame_s) { return duration_s > 1.01 * frame_s; }

Curve read_curve(const Object& object, Job& job);

}  // namespace rigcast::formats::fbx
