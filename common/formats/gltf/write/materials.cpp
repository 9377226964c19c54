#include "exporters/glb_materials.h"

#include <span>
#include <string>
#include <utility>

#include "formats/mesh_file.h"

namespace rigcast::exporters {
namespace {

constexpr int kWhiteMaterial = -2;

int gltf_wrap_mode(Wrap wrap) {
  if (wrap == Wrap::kClamp) return TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  return wrap == Wrap::kMirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                               : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

std::string gltf_alpha_name(const Material& material) {
  if (material.alpha_mode == AlphaMode::kMask) return "MASK";
  const bool faded = material.alpha_mode == AlphaMode::kAuto && material.color_srgb[3] < 1;
  return faded || material.alpha_mode == AlphaMode::kBlend ? "BLEND" : "OPAQUE";
}

}  // namespace

int GlbMaterials::find_or_add(int material, bool vertex_colors) {
  if (material < 0 && vertex_colors) material = kWhiteMaterial;
  if (const auto known = materials_.find(material); known != materials_.end()) return known->second;
  const Material plain = material == kWhiteMaterial
                             ? Material{.name = "white", .color_srgb = {1, 1, 1, 1}}
                             : Material{.name = "plain", .color_srgb = {0.8, 0.8, 0.8, 1}};
  const Material& source = material < 0 ? plain : job_.skeleton.rig->materials[material];
  const Eigen::Vector4d& color = source.color_srgb;

  tinygltf::Material out;
  out.name = source.name;
  out.emissiveFactor = {0, 0, 0};
  out.doubleSided = !source.cull_back_faces;
  out.alphaMode = gltf_alpha_name(source);
  if (source.alpha_mode == AlphaMode::kMask) out.alphaCutoff = source.alpha_cutoff;
  tinygltf::PbrMetallicRoughness& pbr = out.pbrMetallicRoughness;
  pbr.baseColorFactor = {formats::linear_from_srgb(color[0]), formats::linear_from_srgb(color[1]),
                         formats::linear_from_srgb(color[2]), color[3]};
  pbr.metallicFactor = source.metallic;
  pbr.roughnessFactor = source.roughness;
  pbr.baseColorTexture.index = add_texture(source);
  return materials_[material] = append(document_.model.materials, std::move(out));
}

int GlbMaterials::add_texture(const Material& material) {
  const Asset<Image>& asset = material.texture;
  if (!asset.data) {
    if (!asset.file.empty()) job_.warn_of("textures that were missing are left out", asset.file);
    return -1;
  }
  const std::string_view type = image_type(*asset.data);
  if (type.empty()) {
    job_.warn_of("glTF holds only PNG and JPEG, so these materials lose their textures",
                 material.name);
    return -1;
  }
  tinygltf::Model& model = document_.model;
  const auto [entry, fresh] = images_.try_emplace(asset.data.get());
  if (fresh) {
    tinygltf::Image image;
    image.mimeType = type;
    image.bufferView = document_.add_view(std::as_bytes(std::span(asset.data->bytes)));
    entry->second = append(model.images, std::move(image));
  }
  tinygltf::Sampler sampler;
  sampler.wrapS = gltf_wrap_mode(material.wrap_u);
  sampler.wrapT = gltf_wrap_mode(material.wrap_v);
  tinygltf::Texture texture;
  texture.source = entry->second;
  texture.sampler = append(model.samplers, std::move(sampler));
  return append(model.textures, std::move(texture));
}

}  // namespace rigcast::exporters
