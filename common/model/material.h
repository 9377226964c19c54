#pragma once

#include <Eigen/Core>
#include <string>

#include "model/asset.h"

namespace rigcast {

// An image file as it was given, such as a PNG or JPEG.
struct Image {
  std::string bytes;
};

enum class Wrap { kRepeat, kClamp, kMirror };

enum class AlphaMode {
  kAuto,    // Blended if the colour's alpha is below 1, else opaque.
  kOpaque,  // Alpha is ignored.
  kMask,    // Drawn where alpha is at least `alpha_cutoff`.
  kBlend,
};

struct Material {
  std::string name;
  Eigen::Vector4d color_srgb{1, 1, 1, 1};  // Red, green, blue, alpha. It multiplies the texture.
  Asset<Image> texture;                    // sRGB. Coordinates (0, 0) are its top left corner.
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  AlphaMode alpha_mode = AlphaMode::kAuto;
  double alpha_cutoff = 0.5;
  double metallic = 0;
  double roughness = 0.6;
  bool cull_back_faces = false;
};

}  // namespace rigcast
