#pragma once

#include <string>
#include <vector>

#include "formats/gltf_document.h"
#include "formats/text.h"
#include "formats/unique_names.h"
#include "model/rig.h"

// The pieces of a glTF file that its nodes refer to, or that refer to its nodes.
namespace rigcast::formats {

// In the file's order, with unique names.
std::vector<Material> read_gltf_materials(const tinygltf::Model& model, const std::string& name,
                                          Sources& sources);

// Points and lines are left out, so the result may have fewer primitives, or none.
MeshShape read_gltf_mesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh,
                         const std::vector<Material>& materials);

// `nodes` has an entry for each of the file's nodes, null for those outside the scene.
std::vector<Clip> read_gltf_clips(const tinygltf::Model& model,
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
