#include "common/formats/mjcf/geoms/materials.h"

#include <algorithm>

namespace rigcast::formats::mjcf {
namespace {

Eigen::Vector4d clamped_color(const Eigen::Vector4d& rgba) { return rgba.cwiseMax(0).cwiseMin(1); }

// Of a texture that MuJoCo generates.
Eigen::Vector4d mean_color(const Element& texture) {
  const Eigen::Vector3d first = texture.vector<3>("rgb1", {0.8, 0.8, 0.8});
  const Eigen::Vector3d second =
      texture.text("builtin") == "flat" ? first : texture.vector<3>("rgb2", {0.5, 0.5, 0.5});
  const Eigen::Vector3d mean = (first + second) / 2;
  return clamped_color({mean[0], mean[1], mean[2], 1});
}

Texture* texture_in_role(const std::string& role, Material& material) {
  if (role == "rgb" || role == "rgba") return &material.texture;
  if (role == "normal") return &material.normal_texture;
  return role == "occlusion" ? &material.occlusion_texture : nullptr;
}

}  // namespace

std::optional<std::string> Materials::of(const Element& geom, const GeomSettings& settings,
                                         const Description& description) {
  const Element* element =
      settings.material.empty() ? nullptr : &description.at("material", settings.material, geom);
  const Eigen::Vector4d& rgba = settings.rgba;
  const auto [entry, fresh] = known_.try_emplace({element, {rgba[0], rgba[1], rgba[2], rgba[3]}});
  if (!fresh) return entry->second;

  // A geom's colour overrides its material's, unless it is the one that geoms have by default.
  const auto own_rgba = rgba != GeomSettings().rgba ? std::optional(rgba) : std::nullopt;
  Material material = element != nullptr
                          ? read(*element, own_rgba, description)
                          : Material{.name = "color", .color_srgb = clamped_color(rgba)};
  if (material.color_srgb.w() == 0) return std::nullopt;
  material.name = names_.take(material.name);
  entry->second = material.name;
  materials_.push_back(std::move(material));
  return entry->second;
}

Material Materials::read(const Element& element, const std::optional<Eigen::Vector4d>& own_rgba,
                         const Description& description) {
  MaterialSettings settings = description.defaults.of(element).material;
  settings.read(element);
  Material material{.name = element.required_text("name"),
                    .color_srgb = clamped_color(own_rgba.value_or(settings.rgba))};
  if (settings.metallic >= 0) material.metallic = std::min(settings.metallic, 1.0);
  if (settings.roughness >= 0) material.roughness = std::min(settings.roughness, 1.0);
  if (settings.with_layers != nullptr) {
    for (const Element* layer : settings.with_layers->children) {
      add_texture(description.at("texture", layer->required_text("texture"), *layer),
                  layer->required_text("role"), description, material);
    }
  } else if (!settings.texture.empty()) {
    add_texture(description.at("texture", settings.texture, element), "rgb", description, material);
  }
  if (!material.texture.image.file.empty() && settings.texture_repeat != Eigen::Vector2d(1, 1)) {
    reading_.warn(element, "'texrepeat' is ignored, so a texture is drawn at another scale");
  }
  material.emissive_srgb = std::clamp(settings.emission, 0.0, 1.0) * material.color_srgb.head<3>();
  return material;
}

void Materials::add_texture(const Element& texture, const std::string& role,
                            const Description& description, Material& material) {
  Texture* const slot = texture_in_role(role, material);
  if (slot == nullptr) {
    reading_.warn(texture,
                  "textures of other roles than colour, normal and occlusion are left out");
  } else if (texture.has("file") && texture.vector<2>("gridsize", {1, 1}).prod() == 1) {
    slot->image.file = description.find_file(texture, reading_).name;
    if (texture.flag("hflip", false) || texture.flag("vflip", false)) {
      reading_.warn(texture, "'hflip' and 'vflip' are ignored");
    }
  } else if (slot == &material.texture && texture.text("builtin", "none") != "none") {
    material.color_srgb = material.color_srgb.cwiseProduct(mean_color(texture));
    reading_.warn(texture, "built-in textures are drawn as their mean colour");
  } else {
    reading_.warn(texture, "textures that are not one image are left out");
  }
}

}  // namespace rigcast::formats::mjcf
