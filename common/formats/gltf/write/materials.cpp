#include "common/formats/gltf/write/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "common/formats/gltf/min_filters.h"
#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats {
namespace {

constexpr int kWhiteMaterial = -2;

int gltf_wrap_mode(Wrap wrap) {
  if (wrap == Wrap::kClamp) return TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  return wrap == Wrap::kMirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                               : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

tinygltf::Sampler gltf_sampler_of(const TextureSampler& source) {
  tinygltf::Sampler sampler;
  sampler.wrapS = gltf_wrap_mode(source.wrap_u);
  sampler.wrapT = gltf_wrap_mode(source.wrap_v);
  sampler.magFilter = source.mag_filter == Filter::kNearest ? TINYGLTF_TEXTURE_FILTER_NEAREST
                                                            : TINYGLTF_TEXTURE_FILTER_LINEAR;
  for (const auto& [code, filter, mipmaps] : kGltfMinFilters) {
    if (filter == source.min_filter && mipmaps == source.mipmaps) sampler.minFilter = code;
  }
  return sampler;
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
  const Eigen::Vector3d emissive = source.emissive_srgb.unaryExpr(&formats::linear_from_srgb);
  out.emissiveFactor.assign(emissive.begin(), emissive.end());
  out.doubleSided = !source.cull_back_faces;
  out.alphaMode = gltf_alpha_name(source);
  if (source.alpha_mode == AlphaMode::kMask) out.alphaCutoff = source.alpha_cutoff;
  tinygltf::PbrMetallicRoughness& pbr = out.pbrMetallicRoughness;
  pbr.baseColorFactor = {formats::linear_from_srgb(color[0]), formats::linear_from_srgb(color[1]),
                         formats::linear_from_srgb(color[2]), color[3]};
  pbr.metallicFactor = source.metallic;
  pbr.roughnessFactor = source.roughness;
  add_textures(source, out);
  add_extensions(source, out);
  const int index = append(document_.model.materials, std::move(out));
  document_.extras.add(fmt::format("/materials/{}", index), source.extras, source.name);
  return materials_[material] = index;
}

void GlbMaterials::warn_of_unused() const {
  const std::vector<Material>& all = job_.skeleton.rig->materials;
  for (int i = 0; i < std::ssize(all); ++i) {
    if (!materials_.contains(i))
      job_.warn_of("materials that nothing shows are left out", all[i].name);
  }
}

void GlbMaterials::add_textures(const Material& source, tinygltf::Material& out) {
  const auto add = [&](const Texture& texture, auto& info) {
    info.index = add_texture(texture, source.name);
    info.texCoord = static_cast<int>(texture.uv_set);
  };
  add(source.texture, out.pbrMetallicRoughness.baseColorTexture);
  add(source.metallic_roughness_texture, out.pbrMetallicRoughness.metallicRoughnessTexture);
  add(source.normal_texture, out.normalTexture);
  add(source.occlusion_texture, out.occlusionTexture);
  add(source.emissive_texture, out.emissiveTexture);
  out.normalTexture.scale = source.normal_scale;
  out.occlusionTexture.strength = source.occlusion_strength;
}

void GlbMaterials::add_extensions(const Material& source, tinygltf::Material& out) {
  const auto add = [&](const std::string& name, tinygltf::Value::Object content) {
    out.extensions[name] = tinygltf::Value(std::move(content));
    std::vector<std::string>& used = document_.model.extensionsUsed;
    if (std::ranges::count(used, name) == 0) used.push_back(name);
  };
  if (source.unlit) {
    add("KHR_materials_unlit", {});
  } else if (source.emissive_strength != 1) {  // glTF forbids the two together.
    add("KHR_materials_emissive_strength",
        {{"emissiveStrength", tinygltf::Value(source.emissive_strength)}});
  }
}

int GlbMaterials::add_texture(const Texture& source, const std::string& material_name) {
  const Asset<Image>& asset = source.image;
  if (!asset.data) {
    if (!asset.file.empty()) job_.warn_of("textures that were missing are left out", asset.file);
    return -1;
  }
  const std::string_view type = image_type(*asset.data);
  if (type.empty()) {
    job_.warn_of("glTF holds only PNG and JPEG, so these materials lose their textures",
                 material_name);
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
  tinygltf::Texture texture;
  texture.source = entry->second;
  texture.sampler = append(model.samplers, gltf_sampler_of(source.sampler));
  return append(model.textures, std::move(texture));
}

}  // namespace rigcast::formats
