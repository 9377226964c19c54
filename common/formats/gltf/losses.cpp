#include <algorithm>
#include <map>
#include <set>

#include "common/formats/gltf/content.h"
#include "common/formats/gltf/uv_sets.h"

namespace rigcast::formats {
namespace {

// The names of the things that are left out, by their kind.
using GltfLosses = std::map<std::string, std::set<std::string>>;

template <class Item>
std::string name_or_index(const std::vector<Item>& items, std::size_t index) {
  return items[index].name.empty() ? std::to_string(index) : excerpt(items[index].name);
}

// Notes the items whose index `is_lost` accepts.
template <class Item, class Test>
void note_lost(const std::vector<Item>& items, const std::string& kind, GltfLosses& losses,
               Test is_lost) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (is_lost(i)) losses[kind].insert(name_or_index(items, i));
  }
}

void note_extensions(const tinygltf::Model& model, GltfLosses& losses) {
  for (const auto* extensions : {&model.extensionsUsed, &model.extensionsRequired}) {
    for (const std::string& extension : *extensions) {
      if (std::ranges::count(kGltfExtensions, extension) == 0)
        losses["extensions"].insert(excerpt(extension));
    }
  }
}

void note_extras(const tinygltf::Model& model, GltfLosses& losses) {
  const auto note = [&](const auto& items, const std::string& kind) {
    note_lost(items, "the extras of " + kind, losses,
              [&](std::size_t i) { return items[i].extras.IsString(); });
  };
  note(model.accessors, "accessors");
  note(model.animations, "animations");
  note(model.buffers, "buffers");
  note(model.bufferViews, "buffer views");
  note(model.images, "images");
  note(model.samplers, "samplers");
  note(model.skins, "skins");
  note(model.textures, "textures");

  const auto has_extras = [](const auto& item) { return item.extras.IsString(); };
  note_lost(model.animations, "the extras within animations", losses, [&](std::size_t i) {
    return std::ranges::any_of(model.animations[i].channels, has_extras) ||
           std::ranges::any_of(model.animations[i].samplers, has_extras);
  });
  note_lost(model.materials, "the extras within materials", losses, [&](std::size_t i) {
    const tinygltf::Material& material = model.materials[i];
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    return has_extras(pbr) || has_extras(pbr.baseColorTexture) ||
           has_extras(pbr.metallicRoughnessTexture) || has_extras(material.normalTexture) ||
           has_extras(material.occlusionTexture) || has_extras(material.emissiveTexture);
  });
}

void note_attributes(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                     GltfLosses& losses) {
  const std::map<std::string, int>& attributes = primitive.attributes;
  const auto position = attributes.find("POSITION");
  if (position == attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return;
  std::set<std::string> kept{"POSITION", "NORMAL", "COLOR_0"};
  const std::size_t vertices = gltf_item(model.accessors, position->second, "accessor").count;
  if (attributes.contains("NORMAL") && has_gltf_tangents(model, attributes, 4, vertices)) {
    kept.insert("TANGENT");
  }
  for (const GltfUvSet& set : gltf_uv_sets(model, primitive)) {
    kept.insert(fmt::format("TEXCOORD_{}", set.tex_coord));
  }
  for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    kept.insert({fmt::format("JOINTS_{}", set), fmt::format("WEIGHTS_{}", set)});
  }
  for (const auto& [name, accessor] : attributes) {
    if (!kept.contains(name)) losses["vertex attributes"].insert(excerpt(name));
  }
  for (const std::map<std::string, int>& target : primitive.targets) {
    for (const auto& [name, accessor] : target) {
      if (name != "POSITION" && name != "NORMAL" && name != "TANGENT") {
        losses["attributes of morph targets"].insert(excerpt(name));
      }
    }
  }
}

void note_scene(const tinygltf::Model& model, const std::vector<const Node*>& nodes,
                GltfLosses& losses) {
  std::set<std::size_t> meshes;
  std::set<std::size_t> skins;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i] == nullptr) continue;
    if (model.nodes[i].mesh >= 0) meshes.insert(model.nodes[i].mesh);
    if (model.nodes[i].skin >= 0) skins.insert(model.nodes[i].skin);
  }
  const std::size_t scene = std::max(model.defaultScene, 0);
  note_lost(model.scenes, "other scenes", losses, [&](std::size_t i) { return i != scene; });
  note_lost(model.nodes, "nodes outside the scene", losses,
            [&](std::size_t i) { return nodes[i] == nullptr; });
  note_lost(model.meshes, "meshes outside the scene", losses,
            [&](std::size_t i) { return !meshes.contains(i); });
  note_lost(model.skins, "skins that no mesh uses", losses,
            [&](std::size_t i) { return !skins.contains(i); });
  for (const std::size_t mesh : meshes) {
    for (const tinygltf::Primitive& primitive : model.meshes[mesh].primitives) {
      note_attributes(model, primitive, losses);
    }
  }
}

}  // namespace

void warn_of_gltf_losses(const tinygltf::Model& model, const std::vector<const Node*>& nodes,
                         const std::string& name, Sources& sources) {
  GltfLosses losses;
  note_extensions(model, losses);
  note_extras(model, losses);
  note_scene(model, nodes, losses);
  note_lost(model.cameras, "cameras", losses, [](std::size_t) { return true; });
  note_lost(model.animations, "the channels of animations that move nothing in the rig", losses,
            [&](std::size_t i) {
              return std::ranges::any_of(model.animations[i].channels, [&](const auto& channel) {
                return !gltf_channel(channel, nodes);
              });
            });
  for (const auto& [kind, things] : losses) {
    sources.warn(fmt::format("file '{}': {} are left out: {}", name, kind,
                             brief_list(std::vector(things.begin(), things.end()))));
  }
}

}  // namespace rigcast::formats
