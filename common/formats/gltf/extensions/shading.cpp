#include "common/formats/gltf/extensions/shading.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rigcast::formats {
namespace {

// Only their names are of use, for a warning.
void blank_cameras(Json& root) {
  for (Json& camera : root["cameras"]) {
    Json name = camera.contains("name") ? camera["name"] : Json("");
    camera = {{"name", std::move(name)},
              {"type", "perspective"},
              {"perspective", {{"yfov", 1}, {"znear", 1}}}};
  }
}

// tinygltf parses these itself.
void drop_lights_and_sounds(Json& owner) {
  if (!owner.contains("extensions") || !owner["extensions"].is_object()) return;
  for (const char* extension : {"KHR_lights_punctual", "KHR_audio"}) {
    owner["extensions"].erase(extension);
  }
}

bool show_diffuse_color(Json& material) {
  const Json* given = json_extension(material, "KHR_materials_pbrSpecularGlossiness");
  if (given == nullptr) return false;
  constexpr double kTypicalRoughness = 0.6;
  const Json glossiness = given->value("glossinessFactor", Json(1));
  // With a texture, the factor is just its upper bound.
  const bool is_uniform = glossiness.is_number() && !given->contains("specularGlossinessTexture");
  Json pbr = {{"metallicFactor", 0},
              {"roughnessFactor", is_uniform ? 1 - glossiness.get<double>() : kTypicalRoughness}};
  const Json color = given->value("diffuseFactor", Json());
  if (color.is_array() && color.size() == 4 && std::ranges::all_of(color, &Json::is_number)) {
    pbr["baseColorFactor"] = color;
  }
  if (given->contains("diffuseTexture")) pbr["baseColorTexture"] = given->at("diffuseTexture");
  material["pbrMetallicRoughness"] = std::move(pbr);
  return true;
}

// A texture's own source is the same picture as PNG or JPEG, which needs no converting.
void use_webp_source(Json& texture) {
  const Json* webp = json_extension(texture, "EXT_texture_webp");
  if (webp != nullptr && webp->contains("source") && !texture.contains("source")) {
    texture["source"] = webp->at("source");
  }
}

// tinygltf knows only a few media types, though it passes on the bytes of any.
bool retype_data_uri(std::string& uri) {
  constexpr std::string_view kBase64 = ";base64,";
  const std::size_t mark = uri.find(kBase64);
  if (mark == std::string::npos) return false;
  uri.replace(0, mark, "data:application/octet-stream");
  const std::string_view start = std::string_view(uri).substr(uri.find(',') + 1, 2);
  return start.size() == 2 && std::ranges::all_of(start, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '+' || c == '/';
         });
}

// An image that tinygltf would refuse becomes a URI that it passes over.
void disarm_image(Json& image, std::size_t views) {
  bool is_sound = image.contains("uri") != image.contains("bufferView");
  if (is_sound && image.contains("bufferView")) {
    is_sound = image["bufferView"].is_number_unsigned() && image["bufferView"] < views;
  } else if (is_sound) {
    auto* uri = image["uri"].get_ptr<std::string*>();
    is_sound = uri != nullptr && (!uri->starts_with("data:") || retype_data_uri(*uri));
  }
  if (!is_sound) image = {{"uri", "data:,"}};
}

}  // namespace

bool is_shading_extension(std::string_view extension) {
  constexpr auto kOthers =
      std::to_array<std::string_view>({"KHR_blend", "MOZ_lightmap", "CESIUM_primitive_outline"});
  if (std::ranges::count(kOthers, extension) > 0) return true;
  // A name is a vendor, a topic and the rest, as in KHR_materials_clearcoat.
  constexpr auto kTopics =
      std::to_array<std::string_view>({"material", "texture", "light", "camera", "technique",
                                       "environment", "packing", "audio", "xmp"});
  std::string_view topic = extension.substr(extension.find('_') + 1);
  topic = topic.substr(0, topic.find('_'));
  if (topic.ends_with('s')) topic.remove_suffix(1);
  return std::ranges::count(kTopics, topic) > 0;
}

void simplify_shading(Json& root, const std::string& name, Sources& sources) {
  blank_cameras(root);
  drop_lights_and_sounds(root);
  for (Json& node : root["nodes"]) drop_lights_and_sounds(node);
  for (Json& scene : root["scenes"]) drop_lights_and_sounds(scene);
  for (Json& texture : root["textures"]) use_webp_source(texture);
  for (Json& image : root["images"]) disarm_image(image, root["bufferViews"].size());
  bool has_specular = false;
  for (Json& material : root["materials"]) has_specular |= show_diffuse_color(material);
  if (has_specular) {
    sources.warn(fmt::format(
        "file '{}': specular-glossiness materials keep their diffuse colour, and lose the specular",
        name));
  }
}

}  // namespace rigcast::formats
