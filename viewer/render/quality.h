#pragma once

namespace rigcast::viewer {

struct Quality {
  int samples;  // For each pixel; 0 for no anti-aliasing.
  int shadow_map_size;
  int shadow_taps;  // For each pixel of the rig.
  int ground_shadow_size;
  int ground_shadow_taps;
  double mesh_error_pixels = 0;  // How far coarser meshes may stray; 0 draws every triangle.
  int most_pixels = 0;           // A larger picture is drawn smaller and stretched; 0 for no limit.
  bool coarse_textures = false;  // Textures are read with fewer texels a pixel.

  bool operator==(const Quality&) const = default;
};

// For a window on a software renderer, while anything moves.
inline constexpr Quality kDraftQuality{0, 256, 1, 64, 32, 0.7, 640 * 360, true};
inline constexpr Quality kLowQuality{0, 384, 1, 96, 32};
inline constexpr Quality kMediumQuality{4, 1024, 6, 192, 64};
inline constexpr Quality kHighQuality{4, 1024, 24, 320, 128};

}  // namespace rigcast::viewer
