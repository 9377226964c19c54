#include "common/wire/enums.h"
#include "common/wire/rig.h"

namespace rigcast::wire {
namespace {

constexpr EnumTable<v1::Wrap, Wrap, 3> kWraps{{{v1::WRAP_UNSPECIFIED, Wrap::kRepeat},
                                               {v1::WRAP_CLAMP, Wrap::kClamp},
                                               {v1::WRAP_MIRROR, Wrap::kMirror}}};

constexpr EnumTable<v1::Filter, Filter, 2> kFilters{
    {{v1::FILTER_UNSPECIFIED, Filter::kLinear}, {v1::FILTER_NEAREST, Filter::kNearest}}};

constexpr EnumTable<v1::Mipmaps, Mipmaps, 3> kMipmaps{{{v1::MIPMAPS_UNSPECIFIED, Mipmaps::kBlended},
                                                       {v1::MIPMAPS_NEAREST, Mipmaps::kNearest},
                                                       {v1::MIPMAPS_NONE, Mipmaps::kNone}}};

constexpr EnumTable<v1::AlphaMode, AlphaMode, 4> kAlphaModes{
    {{v1::ALPHA_MODE_UNSPECIFIED, AlphaMode::kAuto},
     {v1::ALPHA_MODE_OPAQUE, AlphaMode::kOpaque},
     {v1::ALPHA_MODE_MASK, AlphaMode::kMask},
     {v1::ALPHA_MODE_BLEND, AlphaMode::kBlend}}};

Texture read_texture(const v1::Texture& given) {
  return {.image = {.file = given.file(), .hash = given.hash()},
          .sampler = {.wrap_u = read_enum(kWraps, given.wrap_u(), "wrap"),
                      .wrap_v = read_enum(kWraps, given.wrap_v(), "wrap"),
                      .mag_filter = read_enum(kFilters, given.mag_filter(), "filter"),
                      .min_filter = read_enum(kFilters, given.min_filter(), "filter"),
                      .mipmaps = read_enum(kMipmaps, given.mipmaps(), "use of mipmaps")},
          .uv_set = given.uv_set()};
}

// `field` is called only for a texture that has an image, since calling it makes the field present.
void write_texture(const Texture& texture, v1::Material& material,
                   v1::Texture* (v1::Material::*field)()) {
  if (texture.image.file.empty() && texture.image.hash.empty()) return;
  v1::Texture& out = *(material.*field)();
  out.set_file(texture.image.file);
  out.set_hash(texture.image.hash);
  out.set_wrap_u(write_enum(kWraps, texture.sampler.wrap_u));
  out.set_wrap_v(write_enum(kWraps, texture.sampler.wrap_v));
  out.set_mag_filter(write_enum(kFilters, texture.sampler.mag_filter));
  out.set_min_filter(write_enum(kFilters, texture.sampler.min_filter));
  out.set_mipmaps(write_enum(kMipmaps, texture.sampler.mipmaps));
  out.set_uv_set(texture.uv_set);
}

void write_rgb(const Eigen::Vector3d& rgb, v1::Color& out) {
  out.set_r(rgb[0]);
  out.set_g(rgb[1]);
  out.set_b(rgb[2]);
}

}  // namespace

Material read(const v1::Material& material) {
  const v1::Color& emissive = material.emissive();
  Material result{.name = material.name(),
                  .texture = read_texture(material.texture()),
                  .alpha_mode = read_enum(kAlphaModes, material.alpha_mode(), "alpha mode"),
                  .metallic = material.metallic(),
                  .cull_back_faces = material.cull_back_faces(),
                  .metallic_roughness_texture = read_texture(material.metallic_roughness_texture()),
                  .normal_texture = read_texture(material.normal_texture()),
                  .occlusion_texture = read_texture(material.occlusion_texture()),
                  .emissive_srgb = {emissive.r(), emissive.g(), emissive.b()},
                  .emissive_texture = read_texture(material.emissive_texture()),
                  .unlit = material.unlit(),
                  .extras = material.extras()};
  if (material.has_color()) {
    const v1::Color& color = material.color();
    result.color_srgb = {color.r(), color.g(), color.b(), color.has_a() ? color.a() : 1};
  }
  if (material.has_alpha_cutoff()) result.alpha_cutoff = material.alpha_cutoff();
  if (material.has_roughness()) result.roughness = material.roughness();
  if (material.has_normal_scale()) result.normal_scale = material.normal_scale();
  if (material.has_occlusion_strength()) result.occlusion_strength = material.occlusion_strength();
  if (material.has_emissive_strength()) result.emissive_strength = material.emissive_strength();
  return result;
}

void write(const Material& material, v1::Material& out) {
  out.set_name(material.name);
  write_rgb(material.color_srgb.head<3>(), *out.mutable_color());
  if (material.color_srgb[3] != 1) out.mutable_color()->set_a(material.color_srgb[3]);
  write_texture(material.texture, out, &v1::Material::mutable_texture);
  out.set_alpha_mode(write_enum(kAlphaModes, material.alpha_mode));
  if (material.alpha_mode == AlphaMode::kMask) out.set_alpha_cutoff(material.alpha_cutoff);
  out.set_metallic(material.metallic);
  out.set_roughness(material.roughness);
  out.set_cull_back_faces(material.cull_back_faces);

  // Defaults are left out from here on, so that a plain material stays in version 1.
  write_texture(material.metallic_roughness_texture, out,
                &v1::Material::mutable_metallic_roughness_texture);
  write_texture(material.normal_texture, out, &v1::Material::mutable_normal_texture);
  write_texture(material.occlusion_texture, out, &v1::Material::mutable_occlusion_texture);
  write_texture(material.emissive_texture, out, &v1::Material::mutable_emissive_texture);
  if (material.normal_scale != 1) out.set_normal_scale(material.normal_scale);
  if (material.occlusion_strength != 1) out.set_occlusion_strength(material.occlusion_strength);
  if (!material.emissive_srgb.isZero(0)) write_rgb(material.emissive_srgb, *out.mutable_emissive());
  if (material.emissive_strength != 1) out.set_emissive_strength(material.emissive_strength);
  out.set_unlit(material.unlit);
  out.set_extras(material.extras);
}

}  // namespace rigcast::wire
