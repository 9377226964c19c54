#include "formats/import.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "files/locate.h"
#include "formats/asset_library.h"
#include "formats/bvh.h"
#include "formats/deformable.h"
#include "formats/gltf.h"
#include "formats/text.h"
#include "formats/urdf.h"
#include "model/error.h"
#include "wire/rig_text.h"

namespace rigcast::formats {
namespace {

bool is_urdf(const std::string& name) {
  const std::string extension = files::extension_of(name);
  return extension == ".urdf" || extension == ".xacro";
}

// Protobuf ends a comment only at a line feed.
Rig read_rig_text(std::string_view bytes, std::string& start_pose) {
  std::string lines;
  for (std::string_view text = text_of(bytes); !text.empty();) {
    lines.append(take_line(text)).push_back('\n');
  }
  return wire::parse_rig_text(lines, start_pose);
}

template <class Visit>
void for_each_shape(Rig& rig, Visit visit) {
  for_each_graph(rig, [&](Graph& graph) {
    for (Node& node : graph.nodes) std::ranges::for_each(node.shapes, visit);
  });
}

void resolve_names(ExampleSources& examples, const std::string& referrer) {
  for (std::string& file : examples.files) file = resolve_name(referrer, file);
}

// Makes the files that a description names relative to the main file, not to its own.
Rig with_resolved_names(Rig rig, const std::string& referrer) {
  for_each_asset(rig, [&](auto& asset) {
    if (is_unread(asset)) asset.file = resolve_name(referrer, asset.file);
  });
  for_each_shape(rig, [&](Shape& shape) {
    auto* mesh = std::get_if<MeshShape>(&shape.geometry);
    if (mesh != nullptr && mesh->examples) resolve_names(*mesh->examples, referrer);
  });
  for (Part& part : rig.parts) {
    if (!part.file.empty()) part.file = resolve_name(referrer, part.file);
  }
  return rig;
}

// In URDF a visual's material shows only where its mesh has none.
void prefer_mesh_materials(Shape& shape, MeshShape& mesh) {
  if (mesh.materials.empty()) return;
  std::ranges::replace(mesh.materials, std::string(), shape.material);
  shape.material.clear();
}

using FileLinks = std::map<std::string, std::vector<std::string>>;

void refuse_file_cycles(const FileLinks& links, const std::string& start) {
  std::map<std::string, std::size_t> followed;
  std::set<std::string> on_path{start};
  std::vector<std::string> path{start};
  while (!path.empty()) {
    const auto targets = links.find(path.back());
    std::size_t& count = followed[path.back()];
    if (targets == links.end() || count == targets->second.size()) {
      on_path.erase(path.back());
      path.pop_back();
      continue;
    }
    const std::string& next = targets->second[count++];
    if (!on_path.insert(next).second) {
      refuse("part files include each other in a cycle: {} -> {}",
             fmt::join(std::ranges::find(path, next), path.end(), " -> "), next);
    }
    path.push_back(next);
  }
}

// Joins a description and the files that it names, directly or not, into one rig.
class Linker {
 public:
  Linker(const files::Upload& upload, const TakenNames& taken) : sources_(upload) {
    for (const std::string& name : taken.materials) material_names_.reserve(name);
    for (const std::string& name : taken.parts) part_names_.reserve(name);
  }

  // Nothing while it waits for a file. The names of files in the result are resolved.
  std::optional<Rig> read(const std::string& name) {
    const std::string* bytes = sources_.require(name, "file");
    if (bytes == nullptr) return std::nullopt;
    return in_context("file", name, [&] { return parse(name, *bytes); });
  }

  std::optional<Rig> read(const std::string& name, ExampleSources examples) {
    const std::string* bytes = sources_.require(name, "file");
    if (bytes == nullptr) return std::nullopt;
    resolve_names(examples, name);
    MeshFile file =
        in_context("file", name, [&] { return read_deformable(name, *bytes, examples, sources_); });
    if (file.mesh.primitives.empty()) return std::nullopt;
    return rig_of_mesh(name, std::move(file));
  }

  Imported link(std::optional<Rig> main, const std::string& name) {
    if (main) {
      rig_ = std::move(*main);
      for (const Material& material : rig_.materials) material_names_.reserve(material.name);
      for (const Part& part : rig_.parts) part_names_.reserve(part.name);
      fill_assets(rig_, name);
      // The list grows as part files bring parts of their own.
      for (std::size_t done = 0; done < rig_.parts.size();) fill_part(done++);
      refuse_file_cycles(links_, name);
      rig_.materials.insert(rig_.materials.end(), assets_.materials().begin(),
                            assets_.materials().end());
    }
    return {std::move(rig_), sources_.warnings(), sources_.needed(), start_poses_[name]};
  }

 private:
  std::optional<Rig> parse(const std::string& name, const std::string& bytes) {
    const std::string extension = files::extension_of(name);
    if (extension == ".rig") {
      return with_resolved_names(read_rig_text(bytes, start_poses_[name]), name);
    }
    if (extension == ".csv") refuse("it holds a clip and no rig; add it with 'rigcast clip add'");
    if (is_urdf(name)) return with_resolved_names(read_urdf(name, bytes, sources_), name);
    if (extension == ".gltf" || extension == ".glb") return read_gltf(name, bytes, sources_);
    if (extension == ".bvh") return read_bvh(name, bytes, sources_);
    if (extension != ".stl" && extension != ".dae" && extension != ".obj" && extension != ".ply") {
      refuse("a model's name ends in .rig, .urdf, .gltf, .glb, .bvh, .stl, .dae, .obj or .ply");
    }
    return rig_of_mesh(name, read_mesh_file(name, bytes, sources_));
  }

  Rig rig_of_mesh(const std::string& name, MeshFile file) {
    Rig rig{.up_axis = file.up_axis, .metres_per_unit = file.metres_per_unit};
    rig.graph.nodes.push_back({.name = printable(std::filesystem::path(name).stem().string()),
                               .shapes = {Shape{MeshShape{.asset = {.file = name}}}}});
    assets_.add(name, std::move(file));
    return rig;
  }

  void fill_assets(Rig& rig, const std::string& name) {
    for (Material& material : rig.materials) assets_.fill(material.texture);
    const bool urdf = is_urdf(name);
    for_each_shape(rig, [&](Shape& shape) {
      if (auto* mesh = std::get_if<MeshShape>(&shape.geometry)) {
        assets_.fill(*mesh);
        if (urdf) prefer_mesh_materials(shape, *mesh);
      }
    });
    for (const Part& part : rig.parts) {
      if (!part.file.empty()) links_[name].push_back(part.file);
    }
  }

  void fill_part(std::size_t index) {
    const std::string file = std::exchange(rig_.parts[index].file, "");
    if (file.empty()) return;
    const std::string name = rig_.parts[index].name;
    const auto [entry, fresh] = part_files_.try_emplace(file);
    if (fresh) entry->second = in_context("part", name, [&] { return merge(file); });
    rig_.parts[index].graph = entry->second;
  }

  // Adds a file's parts and materials to the rig, and returns its graph.
  Graph merge(const std::string& file) {
    std::optional<Rig> rig = read(file);
    if (!rig) return {};
    rename_apart(*rig, file);
    fill_assets(*rig, file);
    std::ranges::move(rig->materials, std::back_inserter(rig_.materials));
    std::ranges::move(rig->parts, std::back_inserter(rig_.parts));
    return std::move(rig->graph);
  }

  void rename_apart(Rig& rig, const std::string& file) {
    using Renamed = std::map<std::string, std::string>;
    const auto rename_all = [&](auto& things, UniqueNames& names) {
      Renamed renamed;
      for (auto& thing : things) {
        const auto [entry, fresh] = renamed.try_emplace(thing.name);
        // Two of one name keep one name, for compile() to refuse.
        if (fresh) entry->second = names.take(name_from_file(file, thing.name));
        thing.name = entry->second;
      }
      return renamed;
    };
    const auto follow = [](const Renamed& renamed, std::string& name) {
      if (const auto found = renamed.find(name); found != renamed.end()) name = found->second;
    };
    const Renamed materials = rename_all(rig.materials, material_names_);
    const Renamed parts = rename_all(rig.parts, part_names_);
    for_each_graph(rig, [&](Graph& graph) {
      for (Node& node : graph.nodes) {
        follow(materials, node.material);
        follow(parts, node.part);
      }
    });
    for_each_shape(rig, [&](Shape& shape) {
      follow(materials, shape.material);
      if (auto* mesh = std::get_if<MeshShape>(&shape.geometry)) {
        for (std::string& material : mesh->materials) follow(materials, material);
      }
    });
  }

  Sources sources_;
  UniqueNames material_names_;
  UniqueNames part_names_;
  AssetLibrary assets_{sources_, material_names_};
  std::map<std::string, Graph> part_files_;
  std::map<std::string, std::string> start_poses_;
  FileLinks links_;
  Rig rig_;
};

}  // namespace

Imported import_rig(const files::Upload& upload, const std::string& main_name,
                    const std::optional<ExampleSources>& examples) {
  Linker linker(upload, {});
  return linker.link(examples ? linker.read(main_name, *examples) : linker.read(main_name),
                     main_name);
}

Imported import_fragment(const files::Upload& upload, Rig fragment, const TakenNames& taken) {
  return Linker(upload, taken).link(with_resolved_names(std::move(fragment), ""), "");
}

}  // namespace rigcast::formats
