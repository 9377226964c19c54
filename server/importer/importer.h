#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/files/upload.h"
#include "common/formats/import_options.h"
#include "common/formats/named_state.h"
#include "common/model/rig.h"
#include "common/wire/assets.h"
#include "common/wire/start_pose.h"

// Runs formats/import.h in a child process, so that a file which crashes a parser, or takes too
// much memory or time, fails one call alone. Calls block, and any number may run at once.
namespace rigcast::importer {

struct Options {
  std::size_t memory_bytes = std::size_t{4} << 30;
  std::chrono::milliseconds time = std::chrono::minutes(2);
  formats::ImportOptions reading;
  // Asked many times a second on the calling thread. True ends the child and throws kCancelled.
  std::function<bool()> cancelled;
  // A program whose main() begins with run_if_child().
  std::filesystem::path program = "/proc/self/exe";
};

struct Result {
  // Names to add to the upload before calling again. If there are any, the rest is empty.
  std::vector<std::string> needed;
  Rig rig;  // Sealed, not yet compiled. wire::AssetCache::attach() gives its assets their data.
  wire::Blobs blobs;
  std::vector<std::string> warnings;
  wire::StartPose start_pose;
  std::vector<formats::NamedState> named_states;
};

// These throw the importer's own Error for a bad file, kInvalidArgument if the child crashed, and
// kResourceExhausted if it ran past a cap.
Result import_rig(const files::Upload& upload, const std::string& main_name,
                  const Options& options = {});

// The file as one deformable mesh.
Result import_deformable(const files::Upload& upload, const std::string& main_name,
                         const ExampleSources& examples, const Options& options = {});

// Reads the files that a description names. New materials and parts keep clear of the names in
// `host`, the rig that it is to join. Assets that the description holds itself are among the blobs.
Result import_fragment(const files::Upload& upload, Rig fragment, const Rig& host,
                       const Options& options = {});

// A file that is to be added to the clips of `host`, a sealed rig: a model, or a CSV of joint
// values.
Result import_clip(const files::Upload& upload, const std::string& main_name, const Rig& host,
                   const Options& options = {});

// A model on the server's own disk, named by its operator. Nothing is needed in the result.
Result import_file(const std::filesystem::path& path, const Options& options = {});

// If the arguments are those given to a child, does its work and returns its exit status.
std::optional<int> run_if_child(int argc, const char* const* argv);

}  // namespace rigcast::importer
