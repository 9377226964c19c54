#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/files/upload.h"
#include "common/formats/import_options.h"
#include "common/formats/named_state.h"
#include "common/model/rig.h"
#include "common/wire/start_pose.h"

// Reading model files. Nothing here opens a path: an import reads the files it is given and names
// those it lacks, and the caller runs it again with them. Bad input throws Error.
namespace rigcast::formats {

struct Imported {
  // Meaningful only when nothing is needed. Its assets are validated; compile() checks the rest.
  Rig rig;
  std::vector<std::string> warnings;
  std::vector<std::string> needed;       // Names to add to the upload, as found or as missing.
  wire::StartPose start_pose;            // Only a main .rig file has one.
  std::vector<NamedState> named_states;  // Those of the main file.
};

// The extension of `main_name` chooses the format. With examples, the rig is one deformable mesh.
Imported import_rig(const files::Upload& upload, const std::string& main_name,
                    const std::optional<ExampleSources>& examples = {},
                    const ImportOptions& options = {});

// Names that the materials and parts brought in by files must keep clear of.
struct TakenNames {
  std::set<std::string> materials;
  std::set<std::string> parts;
};

// Reads the mesh, texture and part files that a description names; it need not be a whole rig.
// What it held keeps its place, and the files' own materials and parts come after.
Imported import_fragment(const files::Upload& upload, Rig fragment, const TakenNames& taken = {},
                         const ImportOptions& options = {});

}  // namespace rigcast::formats
