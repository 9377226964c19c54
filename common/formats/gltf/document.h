#pragma once

#include <tiny_gltf.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/error.h"
#include "common/formats/reading/sources.h"

// A glTF file as tinygltf holds it. tinygltf checks no index or byte range, so all go through here.
namespace rigcast::formats {

// The extensions that are read.
inline constexpr auto kGltfExtensions = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
     "KHR_animation_pointer", "KHR_draco_mesh_compression", "KHR_materials_emissive_strength",
     "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_mesh_quantization",
     "KHR_texture_transform", "VRM", "VRMC_vrm"});

// Nothing while it waits for a buffer. Compressed geometry is decoded, but no image is: one in a
// data: URI is kept as it came.
std::optional<tinygltf::Model> parse_gltf(const std::string& name, std::string_view bytes,
                                          Sources& sources);

// The JSON text of something's extras, or empty. parse_gltf() leaves them all as text.
template <class Item>
std::string gltf_extras(const Item& item) {
  return item.extras.IsString() ? item.extras.template Get<std::string>() : std::string();
}

template <class Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    refuse("there is no {} {}; the file has {}", kind, index, items.size());
  }
  return items[index];
}

std::string_view gltf_view_bytes(const tinygltf::Model& model, int view);

// How many numbers each of the accessor's elements has.
int gltf_accessor_width(const tinygltf::Model& model, int accessor);

// The accessor's numbers, element after element. Throws unless each element has `width` of them.
std::vector<double> read_gltf_accessor(const tinygltf::Model& model, int accessor, int width);

}  // namespace rigcast::formats
