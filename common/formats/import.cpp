#include "common/formats/import.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "common/formats/reading/asset_library.h"
#include "common/formats/reading/deformable.h"
#include "common/formats/reading/file_names.h"
#include "common/formats/reading/text.h"
#include "common/formats/table/format.h"

namespace rigcast::formats {
namespace {

bool holds_rig(const Format& format) {
  return format.read_model != nullptr || format.read_mesh != nullptr;
}

bool holds_bare_clip(const Format& format) { return format.read_clip != nullptr; }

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
  Linker(const files::Upload& upload, const TakenNames& taken, const ImportOptions& options)
      : sources_(upload, options) {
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
      add_copyright(assets_.copyright(), rig_.copyright);
    }
    return {std::move(rig_), sources_.warnings(), sources_.needed(), start_poses_[name],
            named_states_[name]};
  }

 private:
  std::optional<Rig> parse(const std::string& name, const std::string& bytes) {
    const Format& format = format_of_file(name);
    if (format.read_model != nullptr) {
      std::optional<ModelFile> model = format.read_model(name, bytes, sources_);
      if (!model) return std::nullopt;
      start_poses_[name] = std::move(model->start_pose);
      named_states_[name] = std::move(model->named_states);
      return std::move(model->rig);
    }
    if (format.read_mesh != nullptr)
      return rig_of_mesh(name, read_mesh_file(name, bytes, sources_));
    if (format.read_clip != nullptr) {
      refuse("it holds a clip and no rig; add it with 'rigcast clip add'");
    }
    refuse("a model's name ends in {}, and a clip's may end in {}", list_formats(holds_rig),
           list_formats(holds_bare_clip));
  }

  Rig rig_of_mesh(const std::string& name, MeshFile file) {
    Rig rig{.up_axis = file.up_axis, .metres_per_unit = file.metres_per_unit};
    rig.graph.nodes.push_back({.name = printable(std::filesystem::path(name).stem().string()),
                               .shapes = {Shape{MeshShape{.asset = {.file = name}}}}});
    assets_.add(name, std::move(file));
    return rig;
  }

  void fill_assets(Rig& rig, const std::string& name) {
    for (Material& material : rig.materials) assets_.fill(material);
    const Format& format = format_of_file(name);
    for_each_shape(rig, [&](Shape& shape) {
      if (auto* mesh = std::get_if<MeshShape>(&shape.geometry)) {
        assets_.fill(*mesh);
        if (format.prefers_mesh_materials) prefer_mesh_materials(shape, *mesh);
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
    make_names_unique(*rig, file);
    fill_assets(*rig, file);
    add_copyright(rig->copyright, rig_.copyright);
    if (!named_states_[file].empty()) {
      sources_.warn(fmt::format("file '{}': as a part, it loses its named poses", file));
    }
    if (!rig->extras.empty() || !rig->asset_extras.empty() || !rig->scene_extras.empty()) {
      sources_.warn(fmt::format(
          "file '{}': as a part, it loses the extras of the whole file and of its scene", file));
    }
    std::ranges::move(rig->materials, std::back_inserter(rig_.materials));
    std::ranges::move(rig->parts, std::back_inserter(rig_.parts));
    return std::move(rig->graph);
  }

  void make_names_unique(Rig& rig, const std::string& file) {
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
  std::map<std::string, wire::StartPose> start_poses_;
  std::map<std::string, std::vector<NamedState>> named_states_;
  FileLinks links_;
  Rig rig_;
};

}  // namespace

Imported import_rig(const files::Upload& upload, const std::string& main_name,
                    const std::optional<ExampleSources>& examples, const ImportOptions& options) {
  Linker linker(upload, {}, options);
  return linker.link(examples ? linker.read(main_name, *examples) : linker.read(main_name),
                     main_name);
}

Imported import_fragment(const files::Upload& upload, Rig fragment, const TakenNames& taken,
                         const ImportOptions& options) {
  Imported imported =
      Linker(upload, taken, options).link(with_resolved_names(std::move(fragment), ""), "");
  if (!imported.rig.copyright.empty()) {
    imported.warnings.push_back(
        fmt::format("an edit does not add its files' copyright to the rig's, so {} is left out",
                    excerpt(printable(imported.rig.copyright))));
  }
  return imported;
}

}  // namespace rigcast::formats
