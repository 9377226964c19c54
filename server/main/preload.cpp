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

void load_new(state::Registry& registry, const std::string& name,
              const std::filesystem::path& file) {
  importer::Result imported = importer::import_file(file);
  for (const std::string& warning : imported.warnings) {
    logs::warning("import warning", {{"rig", name}, {"warning", warning}});
  }
  const auto structure = in_context("file", file.string(), [&] {
    return registry.structures().add(std::move(imported.rig), std::move(imported.blobs));
  });
  state::load_rig(registry, {name, "server"}, structure, /*replace=*/false, /*reply=*/{},
                  imported.start_pose);
  logs::info("rig loaded", {{"rig", name}, {"file", file.string()}});
}

void compare_with_stored(const state::Snapshot& stored, const std::filesystem::path& file) {
  try {
    const importer::Result imported = importer::import_file(file);
    if (wire::content_hash(wire::encode_structure(imported.rig)) == stored.loaded_hash) return;
    logs::warning("the file has changed; keeping the stored rig",
                  {{"rig", stored.name},
                   {"file", file.string()},
                   {"hint", "to use the file, run: rigcast load --replace FILE"}});
  } catch (const Error& error) {
    logs::warning("the file cannot be read; keeping the stored rig",
                  {{"rig", stored.name}, {"file", file.string()}, {"error", error.what()}});
  }
}

}  // namespace

void preload(state::Registry& registry, std::span<const std::filesystem::path> files) {
  std::map<std::string, std::filesystem::path> by_name;
  for (const std::filesystem::path& file : files) {
    if (const auto [first, fresh] = by_name.emplace(file.stem(), files::or_installed_example(file));
        !fresh) {
      refuse("{} and {} would both be named '{}'; load one with: rigcast load --name NAME FILE",
             first->second.string(), file.string(), first->first);
    }
  }
  for (const auto& [name, file] : by_name) {
    if (const auto stored = registry.find(name)) {
      compare_with_stored(*stored, file);
    } else {
      load_new(registry, name, file);
    }
  }
}

}  // namespace rigcast::server
