#pragma once

#include <tiny_gltf.h>

#include <array>

#include "common/model/material.h"

namespace rigcast::formats {

// A sampler's `minFilter`, which says two things in one number.
struct GltfMinFilter {
  int code;
  Filter filter;
  Mipmaps mipmaps;
};

inline constexpr std::array<GltfMinFilter, 6> kGltfMinFilters{{
    {TINYGLTF_TEXTURE_FILTER_NEAREST, Filter::kNearest, Mipmaps::kNone},
    {TINYGLTF_TEXTURE_FILTER_LINEAR, Filter::kLinear, Mipmaps::kNone},
    {TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST, Filter::kNearest, Mipmaps::kNearest},
    {TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST, Filter::kLinear, Mipmaps::kNearest},
    {TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR, Filter::kNearest, Mipmaps::kBlended},
    {TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR, Filter::kLinear, Mipmaps::kBlended},
}};

}  // namespace rigcast::formats
