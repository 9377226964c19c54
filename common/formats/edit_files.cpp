#include "common/formats/edit_files.h"

#include <algorithm>

#include "common/formats/reading/asset_library.h"

namespace rigcast::formats {
namespace {

// Where a list of edits names files that are still to be read, in the order of the fragment.
struct FileSlots {
  std::vector<MeshShape*> meshes;
  std::vector<Material*> materials;
  std::vector<Part*> parts;
};

FileSlots file_slots(std::vector<Edit>& edits) {
  FileSlots slots;
  const auto add_meshes = [&](std::vector<Shape>& shapes) {
    for (Shape& shape : shapes) {
      auto* mesh = std::get_if<MeshShape>(&shape.geometry);
      if (mesh != nullptr && is_unread(mesh->asset)) slots.meshes.push_back(mesh);
    }
  };
  for (Edit& edit : edits) {
    if (auto* add = std::get_if<AddNode>(&edit.action)) {
      add_meshes(add->node.shapes);
    } else if (auto* change = std::get_if<ChangeNode>(&edit.action)) {
      if (change->shapes) add_meshes(*change->shapes);
    } else if (auto* paint = std::get_if<SetMaterial>(&edit.action)) {
      const auto unread = [](const Texture* texture) { return is_unread(texture->image); };
      if (std::ranges::any_of(textures_of(paint->material), unread)) {
        slots.materials.push_back(&paint->material);
      }
    } else if (auto* set = std::get_if<SetPart>(&edit.action)) {
      if (!set->part.file.empty()) {
        slots.parts.push_back(&set->part);
      } else {
        for (Node& node : set->part.graph.nodes) add_meshes(node.shapes);
      }
    }
  }
  return slots;
}

}  // namespace

std::optional<Rig> files_named_by(std::span<const Edit> edits) {
  std::vector<Edit> copy(edits.begin(), edits.end());
  const FileSlots slots = file_slots(copy);
  if (slots.meshes.empty() && slots.materials.empty() && slots.parts.empty()) return std::nullopt;
  Rig fragment;
  Node& holder = fragment.graph.nodes.emplace_back(Node{.name = "meshes"});
  for (const MeshShape* mesh : slots.meshes) holder.shapes.push_back({*mesh});
  for (const Material* material : slots.materials) fragment.materials.push_back(*material);
  for (const Part* part : slots.parts) fragment.parts.push_back(*part);
  return fragment;
}

std::vector<Edit> with_files(std::vector<Edit> edits, Rig fragment) {
  const FileSlots slots = file_slots(edits);
  for (std::size_t i = 0; i < slots.meshes.size(); ++i) {
    *slots.meshes[i] = std::get<MeshShape>(fragment.graph.nodes.at(0).shapes.at(i).geometry);
  }
  for (std::size_t i = 0; i < slots.materials.size(); ++i) {
    *slots.materials[i] = std::move(fragment.materials.at(i));
  }
  for (std::size_t i = 0; i < slots.parts.size(); ++i) {
    *slots.parts[i] = std::move(fragment.parts.at(i));
  }
  for (std::size_t i = slots.materials.size(); i < fragment.materials.size(); ++i) {
    edits.push_back({.action = SetMaterial{std::move(fragment.materials[i])}});
  }
  for (std::size_t i = slots.parts.size(); i < fragment.parts.size(); ++i) {
    edits.push_back({.action = SetPart{std::move(fragment.parts[i])}});
  }
  return edits;
}

}  // namespace rigcast::formats
