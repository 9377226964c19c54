#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/formats/reading/model_file.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats {

// MuJoCo's model format; docs/mjcf.md says what becomes of each part of it. Returns nothing while
// it waits for a file. Meshes come with their data, and textures with only their resolved names.
std::optional<ModelFile> read_mjcf(const std::string& name, std::string_view bytes,
                                   Sources& sources);

}  // namespace rigcast::formats
