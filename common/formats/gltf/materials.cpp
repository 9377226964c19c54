#include <algorithm>
#include <map>

#include "common/formats/decoding/images.h"
#include "common/formats/gltf/content.h"
#include "common/formats/gltf/min_filters.h"
#include "common/formats/gltf/uv_sets.h"
#include "common/formats/reading/mesh_file.h"
#include "common/model/limits.h"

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

TextureSampler gltf_sampler(const tinygltf::Sampler& source) {
  TextureSampler sampler{gltf_wrap(source.wrapS), gltf_wrap(source.wrapT)};
  if (source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampler.mag_filter = Filter::kNearest;
  const auto found = std::ranges::find(kGltfMinFilters, source.minFilter, &GltfMinFilter::code);
  if (found != kGltfMinFilters.end()) {
    sampler.min_filter = found->filter;
    sampler.mipmaps = found->mipmaps;
  }
  return sampler;
}

Eigen::Vector3d gltf_srgb(const std::vector<double>& linear) {
  return {srgb_from_linear(linear[0]), srgb_from_linear(linear[1]), srgb_from_linear(linear[2])};
}

double gltf_emissive_strength(const tinygltf::Material& source) {
  const auto found = source.extensions.find("KHR_materials_emissive_strength");
  if (found == source.extensions.end() || !found->second.Has("emissiveStrength")) return 1;
  const tinygltf::Value& strength = found->second.Get("emissiveStrength");
  return strength.IsNumber() ? std::clamp(strength.GetNumberAsDouble(), 0.0, kMaxMagnitude) : 1;
}

Material untextured_material(const tinygltf::Material& source, const std::string& name) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  const std::vector<double>& color = pbr.baseColorFactor;
  if (color.size() != 4) refuse("material '{}': baseColorFactor needs 4 numbers", name);
  Material material{
      .name = name,
      .alpha_mode = gltf_alpha_mode(source.alphaMode),
      .alpha_cutoff = std::clamp(source.alphaCutoff, 0.0, 1.0),
      .metallic = std::clamp(pbr.metallicFactor, 0.0, 1.0),
      .roughness = std::clamp(pbr.roughnessFactor, 0.0, 1.0),
      .cull_back_faces = !source.doubleSided,
      .normal_scale = std::clamp(source.normalTexture.scale, -kMaxMagnitude, kMaxMagnitude),
      .occlusion_strength = std::clamp(source.occlusionTexture.strength, 0.0, 1.0),
      .emissive_strength = gltf_emissive_strength(source),
      .unlit = source.extensions.contains("KHR_materials_unlit"),
      .extras = gltf_extras(source)};
  material.color_srgb << gltf_srgb(color), std::clamp(color[3], 0.0, 1.0);
  if (source.emissiveFactor.size() == 3) material.emissive_srgb = gltf_srgb(source.emissiveFactor);
  return material;
}

// Reads each image once, however many textures show it.
class GltfTextures {
 public:
  GltfTextures(const tinygltf::Model& model, const std::string& name, Sources& sources)
      : model_(model), name_(name), sources_(sources) {}

  Texture read(const GltfTextureUse& use) {
    if (use.index < 0) return {};
    try {
      return read_texture(use);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInvalidArgument) throw;
      sources_.warn(
          fmt::format("file '{}': texture {} is left out: {}", name_, use.index, error.what()));
      return {};
    }
  }

 private:
  Texture read_texture(const GltfTextureUse& use) {
    const tinygltf::Texture& source = gltf_item(model_.textures, use.index, "texture");
    if (source.source < 0) {
      const bool is_ktx = source.extensions.contains("KHR_texture_basisu");
      sources_.warn(
          fmt::format("file '{}': texture {} is left out: it has no PNG, JPEG or WebP image{}",
                      name_, use.index, is_ktx ? ", and KTX2 is not read" : ""));
      return {};
    }
    if (!images_.contains(source.source)) images_.emplace(source.source, read_image(source.source));
    Texture texture{.image = images_.at(source.source), .uv_set = use.uv_set};
    if (source.sampler >= 0) {
      texture.sampler = gltf_sampler(gltf_item(model_.samplers, source.sampler, "sampler"));
    }
    return texture;
  }

  Asset<Image> read_image(int index) {
    const tinygltf::Image& image = gltf_item(model_.images, index, "image");
    try {
      if (image.uri.starts_with("data:")) refuse("it has neither a file nor sound data");
      if (!image.uri.empty()) {
        return converter_.external(resolve_name(name_, percent_decoded(image.uri)), sources_);
      }
      return converter_.embedded(image.bufferView >= 0
                                     ? std::string(gltf_view_bytes(model_, image.bufferView))
                                     : std::string(image.image.begin(), image.image.end()));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInvalidArgument) throw;
      sources_.warn(fmt::format("file '{}': image {} is left out: {}", name_, index, error.what()));
      return {};
    }
  }

  const tinygltf::Model& model_;
  const std::string& name_;
  Sources& sources_;
  ImageConverter converter_;
  std::map<int, Asset<Image>> images_;
};

}  // namespace

std::vector<Material> read_gltf_materials(const tinygltf::Model& model, const std::string& name,
                                          Sources& sources) {
  const std::vector<std::string> names = gltf_names(model.materials, "material_");
  GltfTextures textures(model, name, sources);
  std::vector<Material> materials;
  materials.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    Material& material = materials.emplace_back(untextured_material(model.materials[i], names[i]));
    const GltfTextureUses uses = gltf_texture_uses(model.materials[i]);
    for (std::size_t slot = 0; slot < uses.textures.size(); ++slot) {
      *textures_of(material)[slot] = textures.read(uses.textures[slot]);
    }
  }
  return materials;
}

}  // namespace rigcast::formats
