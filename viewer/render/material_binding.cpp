#include "viewer/render/material_binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "viewer/render/passes.h"
#include "viewer/scene/palette.h"

namespace rigcast::viewer {
namespace {

struct TextureSlot {
  Texture Material::*texture;
  gl::Unit unit;
  Encoding encoding;
  std::string_view macro;  // The shaders find the number of its set of coordinates here.
};

constexpr std::array<TextureSlot, 5> kTextureSlots{{
    {&Material::texture, gl::Unit::kBaseTexture, Encoding::kSrgb, "BASE_UV"},
    {&Material::metallic_roughness_texture, gl::Unit::kMetallicRoughnessTexture, Encoding::kLinear,
     "METALLIC_ROUGHNESS_UV"},
    {&Material::normal_texture, gl::Unit::kNormalTexture, Encoding::kLinear, "NORMAL_UV"},
    {&Material::occlusion_texture, gl::Unit::kOcclusionTexture, Encoding::kLinear, "OCCLUSION_UV"},
    {&Material::emissive_texture, gl::Unit::kEmissiveTexture, Encoding::kSrgb, "EMISSIVE_UV"},
}};

bool can_show(const Texture& texture, const Primitive& triangles) {
  return texture.image.data && (triangles.uv_set(texture.uv_set) > 0 || !triangles.uvs.empty());
}

bool glows(const Material& material) {
  return material.emissive_strength > 0 && !material.emissive_srgb.isZero(0);
}

// A rough surface that is not metal reflects too little for the room's shapes to show in it.
bool is_glossy(const Material& material) {
  return material.metallic > 0 || material.roughness < 0.5 ||
         material.metallic_roughness_texture.image.data;
}

bool is_needed(const TextureSlot& slot, const Material& material, Detail detail) {
  const bool base = slot.texture == &Material::texture;
  if (detail == Detail::kOutline) return base && material.alpha_mode == AlphaMode::kMask;
  if (slot.texture == &Material::emissive_texture && !glows(material)) return false;
  return base || !material.unlit;
}

// One texel of one reduced copy, where the best filter reads eight. Only the base colour is still
// blended, since steps in it are the ones that the eye catches.
TextureSampler coarsened(TextureSampler sampler, const TextureSlot& slot) {
  if (sampler.mipmaps == Mipmaps::kBlended) sampler.mipmaps = Mipmaps::kNearest;
  if (slot.texture != &Material::texture)
    sampler.mag_filter = sampler.min_filter = Filter::kNearest;
  return sampler;
}

}  // namespace

std::string bind_material(const Material& material, const Primitive& triangles, Detail detail,
                          GpuCache& cache) {
  std::string defines = define_if(material.alpha_mode == AlphaMode::kMask, "MASKED");
  for (const TextureSlot& slot : kTextureSlots) {
    const Texture& texture = material.*slot.texture;
    if (!can_show(texture, triangles) || !is_needed(slot, material, detail)) continue;
    const gl::Texture* uploaded = cache.texture(texture.image, slot.encoding, slot.unit);
    if (uploaded == nullptr) continue;
    gl::bind(slot.unit, GL_TEXTURE_2D, *uploaded);
    const TextureSampler sampler =
        detail == Detail::kCoarse ? coarsened(texture.sampler, slot) : texture.sampler;
    glBindSampler(static_cast<GLuint>(slot.unit), cache.sampler(sampler).id());
    defines += fmt::format("#define {} {}\n", slot.macro, triangles.uv_set(texture.uv_set));
  }
  if (detail == Detail::kOutline) return defines;
  const bool uses_tangents = material.normal_texture.image.data && !triangles.tangents.empty();
  return defines + define_if(is_blended(material), "BLENDED") + define_if(material.unlit, "UNLIT") +
         define_if(is_glossy(material), "GLOSSY") + define_if(glows(material), "EMISSIVE") +
         define_if(uses_tangents, "TANGENTS");
}

void set_material_uniforms(const Program& program, const Material& material) {
  program.set("base_color", linear_from_srgb(material.color_srgb));
  program.set("alpha_cutoff", material.alpha_cutoff);
  program.set("metallic", material.metallic);
  program.set("roughness", material.roughness);
  program.set("normal_scale", material.normal_scale);
  program.set("occlusion_strength", material.occlusion_strength);
  const Eigen::Vector4d emissive =
      material.emissive_strength * linear_from_srgb(material.emissive_srgb.homogeneous());
  program.set("emissive", emissive);
}

void unbind_material_samplers() {
  for (const TextureSlot& slot : kTextureSlots) glBindSampler(static_cast<GLuint>(slot.unit), 0);
}

bool is_textured(const Material& material, const Primitive& triangles) {
  return std::ranges::any_of(textures_of(material),
                             [&](const Texture* texture) { return can_show(*texture, triangles); });
}

}  // namespace rigcast::viewer
