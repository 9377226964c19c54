#pragma once

#include <Eigen/Core>
#include <array>
#include <compare>
#include <string>

#include "common/model/asset.h"

namespace rigcast {

// An image file as it was given, such as a PNG or JPEG.
struct Image {
  std::string bytes;
};

enum class Wrap { kRepeat, kClamp, kMirror };

enum class Filter { kLinear, kNearest };

// How an image's reduced copies are used: the two nearest in size, the nearest, or none.
enum class Mipmaps { kBlended, kNearest, kNone };

// How an image is read beyond its edges and between its texels.
struct TextureSampler {
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  Filter mag_filter = Filter::kLinear;  // Where texels are larger than pixels.
  Filter min_filter = Filter::kLinear;
  Mipmaps mipmaps = Mipmaps::kBlended;

  auto operator<=>(const TextureSampler&) const = default;
};

struct Texture {
  Asset<Image> image;  // Coordinates (0, 0) are its top left corner.
  TextureSampler sampler;
  unsigned uv_set = 0;  // See Primitive::uv_set().
};

enum class AlphaMode {
  kAuto,    // Blended if the colour's alpha is below 1, else opaque.
  kOpaque,  // Alpha is ignored.
  kMask,    // Drawn where alpha is at least `alpha_cutoff`.
  kBlend,
};

// glTF's metallic-roughness material. shape.proto says what each member does.
struct Material {
  std::string name;
  Eigen::Vector4d color_srgb{1, 1, 1, 1};  // Red, green, blue, alpha. It multiplies the texture.
  Texture texture;                         // sRGB.
  AlphaMode alpha_mode = AlphaMode::kAuto;
  double alpha_cutoff = 0.5;
  double metallic = 0;
  double roughness = 0.6;
  bool cull_back_faces = false;
  Texture metallic_roughness_texture;  // Linear: blue is metallic, and green roughness.
  Texture normal_texture;              // Linear, in tangent space.
  double normal_scale = 1;
  Texture occlusion_texture;  // Linear, in red.
  double occlusion_strength = 1;
  Eigen::Vector3d emissive_srgb{0, 0, 0};
  Texture emissive_texture;  // sRGB.
  double emissive_strength = 1;
  bool unlit = false;
  std::string extras;  // JSON text from a glTF file, or empty.
};

// Pointers to all of a material's textures, used or not. `MaterialType` may be const.
template <class MaterialType>
auto textures_of(MaterialType& material) {
  return std::array{&material.texture, &material.metallic_roughness_texture,
                    &material.normal_texture, &material.occlusion_texture,
                    &material.emissive_texture};
}

}  // namespace rigcast
