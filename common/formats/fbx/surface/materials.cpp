#include "common/formats/fbx/surface/materials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "common/base/error.h"
#include "common/formats/fbx/surface/textures.h"
#include "common/formats/reading/mesh_file.h"
#include "common/formats/reading/unique_names.h"

namespace rigcast::formats::fbx {
namespace {

// The names that the standard materials, Maya's and 3ds Max's give to the textures that a rig has.
constexpr auto kTextureSlots = std::to_array<std::pair<std::string_view, Texture Material::*>>({
    {"DiffuseColor", &Material::texture},
    {"Maya|baseColor", &Material::texture},
    {"Maya|TEX_color_map", &Material::texture},
    {"3dsMax|Parameters|base_color_map", &Material::texture},
    {"3dsMax|main|base_color_map", &Material::texture},
    {"NormalMap", &Material::normal_texture},
    {"Maya|normalCamera", &Material::normal_texture},
    {"Maya|TEX_normal_map", &Material::normal_texture},
    {"3dsMax|main|norm_map", &Material::normal_texture},
    {"EmissiveColor", &Material::emissive_texture},
});

Eigen::Vector3d srgb_color(const Eigen::Vector3d& linear) {
  return linear.unaryExpr([](double channel) { return srgb_from_linear(channel); });
}

Eigen::Vector3d base_color(const Properties& source) {
  for (const char* name : {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color"}) {
    if (source.has_own(name)) return source.vector(name, 1);
  }
  return source.vector("DiffuseColor", 0.8) * source.number("DiffuseFactor", 1);
}

double opacity_of(const Properties& source) {
  const double transparency =
      source.number("TransparencyFactor", 0) * source.vector("TransparentColor", 0).mean();
  const double opacity = source.has_own("Opacity") ? source.number("Opacity", 1) : 1 - transparency;
  // Exporters disagree on which way these count, and nobody means a surface to be invisible.
  return opacity > 0 ? std::min(opacity, 1.0) : 1;
}

Material plain_material(const Properties& source) {
  const double shininess = source.number("ShininessExponent", source.number("Shininess", 20));
  Material material{.roughness = std::clamp(1 - std::sqrt(std::max(shininess, 0.0)) / 10, 0.1, 1.0),
                    .emissive_srgb = srgb_color(source.vector("EmissiveColor", 0) *
                                                source.number("EmissiveFactor", 1))};
  material.color_srgb << srgb_color(base_color(source)), opacity_of(source);
  return material;
}

bool has_image(const Texture& texture) { return texture.image.data || !texture.image.file.empty(); }

class MaterialReader {
 public:
  MaterialReader(const Object& source, TextureImages& images, Job& job)
      : source_(source), images_(images), job_(job), material_(plain_material(source.properties)) {}

  std::pair<Material, std::vector<UvPlacement>> read() && {
    for (const auto& [name, slot] : kTextureSlots) {
      const auto found = std::ranges::find(source_.members, name, &Connection::property);
      const Object* texture = found != source_.members.end() ? texture_at(*found) : nullptr;
      if (texture != nullptr && !has_image(material_.*slot)) material_.*slot = read(*texture);
    }
    // A texture stands in place of its colour. One that is missing leaves the colour to show.
    if (images_.is_present(material_.texture.image)) material_.color_srgb.head<3>().setOnes();
    if (images_.is_present(material_.emissive_texture.image)) material_.emissive_srgb.setOnes();
    for (const Connection& member : source_.members) read_other_texture(member);
    return {std::move(material_), std::move(placements_)};
  }

 private:
  const Object* texture_at(const Connection& slot) {
    if (slot.object->kind == "Texture") return slot.object;
    job_.spend(slot.object->members.size());
    const std::vector<const Object*> layers = slot.object->members_of("Texture");
    if (slot.object->kind != "LayeredTexture" || layers.empty()) return nullptr;
    if (layers.size() > 1) job_.note("layered textures keep one layer", slot.object->name);
    return layers.front();
  }

  Texture read(const Object& texture) {
    const Properties& settings = texture.properties;
    if (!settings.vector("Rotation", 0).isZero() || settings.number("UVSwap", 0) != 0) {
      job_.note("the rotations of these textures are left out", texture.name);
    }
    const UvPlacement placement{settings.text("UVSet"), settings.vector("Translation", 0).head<2>(),
                                settings.vector("Scaling", 1).head<2>()};
    const auto set = std::ranges::find(placements_, placement) - placements_.begin();
    const auto wrap = [&](const char* name) {
      return settings.number(name, 0) == 1 ? Wrap::kClamp : Wrap::kRepeat;
    };
    Texture result{
        images_.of(texture), {wrap("WrapModeU"), wrap("WrapModeV")}, static_cast<unsigned>(set)};
    if (!has_image(result)) return {};
    if (set == std::ssize(placements_)) placements_.push_back(placement);
    if (placements_.size() == 1 && color_file_.empty()) color_file_ = texture_path(texture);
    return result;
  }

  void read_other_texture(const Connection& member) {
    const Object* texture = texture_at(member);
    const auto is_slot = [&](const auto& slot) { return slot.first == member.property; };
    if (texture == nullptr || std::ranges::any_of(kTextureSlots, is_slot)) return;
    if (member.property.starts_with("Transparen") && has_image(material_.texture) &&
        texture_path(*texture) == color_file_) {
      material_.alpha_mode = AlphaMode::kMask;
      material_.color_srgb.w() = 1;
    } else {
      job_.note("the textures of these properties of materials are left out", member.property);
    }
  }

  const Object& source_;
  TextureImages& images_;
  Job& job_;
  Material material_;
  std::vector<UvPlacement> placements_;
  std::string color_file_;
};

}  // namespace

std::optional<Materials> read_materials(const std::string& file, Sources& sources, Job& job) {
  const std::vector<const Object*> objects = job.scene().all("Material");
  std::vector<std::string> names;
  names.reserve(objects.size());
  for (const Object* object : objects) names.push_back(object->name);
  names = names_by_index(std::move(names), "material_");

  TextureImages images(file, sources, job);
  Materials materials;
  materials.list.reserve(objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) {
    Material& material = materials.list.emplace_back();
    MaterialUse& use = materials.uses[objects[i]];
    try {
      std::tie(material, use.placements) = MaterialReader(*objects[i], images, job).read();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInvalidArgument) throw;
      sources.warn(
          fmt::format("file '{}': material '{}' is left plain: {}", file, names[i], error.what()));
    }
    material.name = use.name = names[i];
  }
  if (images.is_waiting()) return std::nullopt;
  return materials;
}

}  // namespace rigcast::formats::fbx
