#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/gltf/document.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"
#include "common/model/rig.h"

// The pieces of a glTF file that its nodes refer to, or that refer to its nodes.
namespace rigcast::formats {

// In the file's order, with unique names.
std::vector<Material> read_gltf_materials(const tinygltf::Model& model, const std::string& name,
                                          Sources& sources);

// Points and lines are left out, so the result may have fewer primitives, or none.
MeshShape read_gltf_mesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh,
                         const std::vector<Material>& materials);

// Whether the attributes include tangents with `width` numbers for each vertex. A mesh can do
// without them, so others are passed over.
bool has_gltf_tangents(const tinygltf::Model& model, const std::map<std::string, int>& attributes,
                       int width, std::size_t vertices);

// `nodes` has an entry for each of the file's nodes, null for those outside the scene.
std::vector<Clip> read_gltf_clips(const tinygltf::Model& model,
                                  const std::vector<const Node*>& nodes);

// Warns of all that the file holds and its rig does not. `nodes` is as above.
void warn_of_gltf_losses(const tinygltf::Model& model, const std::vector<const Node*>& nodes,
                         const std::string& name, Sources& sources);

// The channel of a node's joint that an animation drives. Nothing if the rig has no such channel.
std::optional<Channel> gltf_channel(const tinygltf::AnimationChannel& source,
                                    const std::vector<const Node*>& nodes);

// The names of a list of things, as names_by_index() makes them unique.
template <class Item>
std::vector<std::string> gltf_names(const std::vector<Item>& items,
                                    const std::string& unnamed_prefix) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(printable(item.name));
  return names_by_index(std::move(names), unnamed_prefix);
}

}  // namespace rigcast::formats
