#include "common/formats/gltf/uv_sets.h"

#include <algorithm>
#include <string>

#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

GltfUvSet transformed_uv_set(int tex_coord, const tinygltf::ExtensionMap& extensions) {
  const auto found = extensions.find("KHR_texture_transform");
  if (found == extensions.end()) return {tex_coord};
  const tinygltf::Value& transform = found->second;
  const auto number = [&](const std::string& key, int element, double fallback) {
    if (!transform.Has(key)) return fallback;
    const tinygltf::Value& given = transform.Get(key);
    const tinygltf::Value& value = given.IsArray() ? given.Get(element) : given;
    return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
  };
  const bool names_set = transform.Has("texCoord") && transform.Get("texCoord").IsInt();
  // The angle is counter-clockwise on the image, whose v runs down.
  return {names_set ? transform.Get("texCoord").GetNumberAsInt() : tex_coord,
          Eigen::Translation2d(number("offset", 0, 0), number("offset", 1, 0)) *
              Eigen::Rotation2Dd(-number("rotation", 0, 0)) *
              Eigen::Scaling(number("scale", 0, 1), number("scale", 1, 1))};
}

// tinygltf has three unrelated types for a material's reference to a texture.
template <class TextureInfo>
GltfTextureUse texture_use(const TextureInfo& info, std::vector<GltfUvSet>& sets) {
  if (info.index < 0) return {};
  const GltfUvSet wanted = transformed_uv_set(info.texCoord, info.extensions);
  const auto found = std::ranges::find_if(sets, [&](const GltfUvSet& set) {
    return set.tex_coord == wanted.tex_coord &&
           set.image_from_mesh.matrix() == wanted.image_from_mesh.matrix();
  });
  const auto place = static_cast<unsigned>(found - sets.begin());
  if (found == sets.end()) sets.push_back(wanted);
  return {info.index, place};
}

}  // namespace

GltfTextureUses gltf_texture_uses(const tinygltf::Material& material) {
  const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
  GltfTextureUses uses;
  uses.textures = {texture_use(pbr.baseColorTexture, uses.uv_sets),
                   texture_use(pbr.metallicRoughnessTexture, uses.uv_sets),
                   texture_use(material.normalTexture, uses.uv_sets),
                   texture_use(material.occlusionTexture, uses.uv_sets),
                   texture_use(material.emissiveTexture, uses.uv_sets)};
  return uses;
}

std::vector<GltfUvSet> gltf_uv_sets(const tinygltf::Model& model,
                                    const tinygltf::Primitive& primitive) {
  std::vector<GltfUvSet> sets;
  if (primitive.material >= 0) {
    sets = gltf_texture_uses(gltf_item(model.materials, primitive.material, "material")).uv_sets;
  }
  for (int n = 0; sets.size() < kMaxUvSets; ++n) {
    if (!primitive.attributes.contains(fmt::format("TEXCOORD_{}", n))) break;
    if (std::ranges::count(sets, n, &GltfUvSet::tex_coord) == 0) sets.push_back({n});
  }
  return sets;
}

}  // namespace rigcast::formats
