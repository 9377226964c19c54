#pragma once

namespace rigcast::viewer {

struct Quality {
  int samples;  // For each pixel; 0 for no anti-aliasing.
  int shadow_map_size;
  int shadow_taps;  // For each pixel of the rig.
  int ground_shadow_size;
  int ground_shadow_taps;

  bool operator==(const Quality&) const = default;
};

inline constexpr Quality kLowQuality{0, 384, 1, 96, 32};
inline constexpr Quality kMediumQuality{4, 1024, 6, 192, 64};
inline constexpr Quality kHighQuality{4, 1024, 24, 320, 128};

}  // namespace rigcast::viewer
