#include <algorithm>
#include <map>

#include "formats/gltf_content.h"
#include "formats/mesh_file.h"

namespace rigcast::formats {
namespace {

Wrap gltf_wrap(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

AlphaMode gltf_alpha_mode(const std::string& mode) {
  if (mode == "MASK") return AlphaMode::kMask;
  return mode == "BLEND" ? AlphaMode::kBlend : AlphaMode::kOpaque;
}

Asset<Image> gltf_image(const tinygltf::Model& model, int index, const std::string& name,
                        Sources& sources) {
  const tinygltf::Image& image = gltf_item(model.images, index, "image");
  if (image.uri.starts_with("data:")) {
    sources.warn(
        fmt::format("file '{}': image {} is left out: it is not PNG or JPEG", name, index));
    return {};
  }
  if (!image.uri.empty()) return {.file = resolve_name(name, percent_decoded(image.uri))};
  std::string bytes = image.bufferView >= 0 ? std::string(gltf_view_bytes(model, image.bufferView))
                                            : std::string(image.image.begin(), image.image.end());
  return {.data = std::make_shared<const Image>(Image{std::move(bytes)})};
}

Material untextured_material(const tinygltf::Material& source, const std::string& name) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const std::vector<double>& color = pbr.baseColorFactor;
  if (color.size() != 4) refuse("material '{}': baseColorFactor needs 4 numbers", name);
  // The factors scale a texture that is not read; alone, their default of 1 would make it all
  // metal.
  const bool mapped = pbr.metallicRoughnessTexture.index >= 0;
  const Material plain;
  return {.name = name,
          .color_srgb = {srgb_from_linear(color[0]), srgb_from_linear(color[1]),
                         srgb_from_linear(color[2]), std::clamp(color[3], 0.0, 1.0)},
          .alpha_mode = gltf_alpha_mode(source.alphaMode),
          .alpha_cutoff = std::clamp(source.alphaCutoff, 0.0, 1.0),
          .metallic = mapped ? plain.metallic : std::clamp(pbr.metallicFactor, 0.0, 1.0),
          .roughness = mapped ? plain.roughness : std::clamp(pbr.roughnessFactor, 0.0, 1.0),
          .cull_back_faces = !source.doubleSided};
}

}  // namespace

std::vector<Material> read_gltf_materials(const tinygltf::Model& model, const std::string& name,
                                          Sources& sources) {
  const std::vector<std::string> names = gltf_names(model.materials, "material_");
  std::map<int, Asset<Image>> images;
  std::vector<Material> materials;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Material& material = materials.emplace_back(untextured_material(model.materials[i], names[i]));
    const int index = model.materials[i].pbrMetallicRoughness.baseColorTexture.index;
    if (index < 0) continue;
    const tinygltf::Texture& texture = gltf_item(model.textures, index, "texture");
    if (texture.source < 0) continue;
    const auto [image, fresh] = images.try_emplace(texture.source);
    if (fresh) image->second = gltf_image(model, texture.source, name, sources);
    material.texture = image->second;
    if (texture.sampler >= 0) {
      const tinygltf::Sampler& sampler = gltf_item(model.samplers, texture.sampler, "sampler");
      material.wrap_u = gltf_wrap(sampler.wrapS);
      material.wrap_v = gltf_wrap(sampler.wrapT);
    }
  }
  return materials;
}

}  // namespace rigcast::formats
