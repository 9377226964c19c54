#include "common/formats/reading/asset_library.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "common/base/error.h"
#include "common/formats/reading/deformable.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {

std::string name_from_file(const std::string& file, const std::string& own_name) {
  constexpr std::size_t kMaxOwnBytes = 256;
  return printable(fmt::format("{}#{}", std::filesystem::path(file).filename().string(),
                               own_name.substr(0, kMaxOwnBytes)));
}

void add_copyright(std::string_view notice, std::string& copyright) {
  while (!notice.empty()) {
    const std::string line(take_line(notice));
    if (("\n" + copyright + "\n").find("\n" + line + "\n") != std::string::npos) continue;
    copyright += (copyright.empty() ? "" : "\n") + line;
  }
}

void AssetLibrary::add(const std::string& name, MeshFile file) {
  if (file.mesh.primitives.empty() || meshes_[name].asset.data) return;
  meshes_[name] = adopt(name, std::move(file));
}

MeshShape AssetLibrary::adopt(const std::string& name, MeshFile file) {
  MeshShape shape;
  std::map<int, std::string> names{{-1, ""}};
  for (const int index : file.primitive_materials) {
    if (!names.contains(index)) {
      Material& material = materials_.emplace_back(file.materials.at(index));
      material.name = names[index] = material_names_.take(name_from_file(name, material.name));
      fill(material);
    }
    shape.materials.push_back(names[index]);
  }
  add_copyright(file.copyright, copyright_);
  if (names.size() == 1) shape.materials.clear();
  shape.asset.data = std::make_shared<const Mesh>(std::move(file.mesh));
  return shape;
}

void AssetLibrary::fill_deformable(MeshShape& shape) {
  const std::string& name = shape.asset.file;
  const ExampleSources examples = *std::exchange(shape.examples, std::nullopt);
  // One file makes another mesh with each choice of examples.
  std::string key = fmt::format("{}\n{}\n{}", name, examples.files, examples.morph_targets);
  for (const auto& clip : examples.clips) {
    key += fmt::format("\n{} {} {}", clip.name, clip.times_s, clip.count);
  }
  const auto [entry, fresh] = meshes_.try_emplace(key);
  if (const std::string* bytes = fresh ? sources_.require(name, "mesh") : nullptr) {
    MeshFile file =
        in_context("mesh", name, [&] { return read_deformable(name, *bytes, examples, sources_); });
    if (!file.mesh.primitives.empty()) entry->second = adopt(name, std::move(file));
  }
  shape.asset.data = entry->second.asset.data;
  if (shape.materials.empty()) shape.materials = entry->second.materials;
}

void AssetLibrary::fill(MeshShape& shape) {
  if (!is_unread(shape.asset)) return;
  if (shape.examples) return fill_deformable(shape);
  const std::string& name = shape.asset.file;
  const auto [entry, fresh] = meshes_.try_emplace(name);
  if (const std::string* bytes = fresh ? sources_.want(name, "mesh") : nullptr) {
    try {
      add(name, read_mesh_file(name, *bytes, sources_));
    } catch (const Error& error) {
      sources_.warn(fmt::format("mesh '{}' is left out: {}", name, error.what()));
    }
  }
  shape.asset.data = entry->second.asset.data;
  if (shape.materials.empty()) shape.materials = entry->second.materials;
}

void AssetLibrary::fill(Material& material) {
  for (Texture* texture : textures_of(material)) fill_image(texture->image);
}

void AssetLibrary::fill_image(Asset<Image>& texture) {
  if (!is_unread(texture)) return;
  const auto [entry, fresh] = images_.try_emplace(texture.file);
  if (const std::string* bytes = fresh ? sources_.want(texture.file, "texture") : nullptr) {
    if (bytes->empty()) {
      sources_.warn(fmt::format("texture '{}' is left out: it is empty", texture.file));
    } else {
      entry->second = std::make_shared<const Image>(Image{*bytes});
    }
  }
  texture.data = entry->second;
}

}  // namespace rigcast::formats
