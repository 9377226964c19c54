#include "server/main/preload.h"

#include <map>
#include <string>
#include <utility>

#include "common/base/error.h"
#include "common/files/examples.h"
#include "server/importer/importer.h"
#include "server/logs/logs.h"
#include "server/operations/rigs.h"

namespace rigcast::server {
namespace {

void load_new(state::Registry& registry, const std::string& name, const std::filesystem::path& file,
              const importer::Options& options, const cluster::Cluster::Tenure* tenure) {
  importer::Result imported = importer::import_file(file, options);
  for (const std::string& warning : imported.warnings) {
    logs::warning("import warning", {{"rig", name}, {"warning", warning}});
  }
  const auto structure = in_context("file", file.string(), [&] {
    return registry.structures().add(std::move(imported.rig), std::move(imported.blobs));
  });
  state::NamedPoses poses;
  state::add_named_states(imported.named_states, poses);
  const auto load = [&] {
    state::load_rig(registry, {name, "server"}, structure, /*replace=*/false, /*reply=*/{},
                    imported.start_pose, poses);
    logs::info("rig loaded", {{"rig", name}, {"file", file.string()}});
  };
  tenure != nullptr ? tenure->create(name, load) : load();
}

void compare_with_stored(state::Registry& registry, const std::string& name,
                         const std::filesystem::path& file, const importer::Options& options) {
  try {
    const auto stored = registry.snapshot(name);
    const importer::Result imported = importer::import_file(file, options);
    if (wire::content_hash(wire::encode_structure(imported.rig)) == stored->loaded_hash) return;
    logs::warning("the file has changed; keeping the stored rig",
                  {{"rig", name},
                   {"file", file.string()},
                   {"hint", "to use the file, run: rigcast load --replace FILE"}});
  } catch (const std::runtime_error& error) {
    logs::warning("the file cannot be compared; keeping the stored rig",
                  {{"rig", name}, {"file", file.string()}, {"error", error.what()}});
  }
}

}  // namespace

void preload(state::Registry& registry, std::span<const std::filesystem::path> files,
             const importer::Options& options, const cluster::Cluster::Tenure* tenure) {
  std::map<std::string, std::filesystem::path> by_name;
  for (const std::filesystem::path& file : files) {
    if (const auto [first, fresh] = by_name.emplace(file.stem(), files::or_installed_example(file));
        !fresh) {
      refuse("{} and {} would both be named '{}'; load one with: rigcast load --name NAME FILE",
             first->second.string(), file.string(), first->first);
    }
  }
  for (const auto& [name, file] : by_name) {
    if (registry.exists(name)) {
      compare_with_stored(registry, name, file, options);
    } else {
      load_new(registry, name, file, options, tenure);
    }
  }
}

}  // namespace rigcast::server
