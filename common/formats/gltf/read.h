#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// The default scene of a glTF 2.0, GLB or VRM file, with a character joint on every node. Nothing
// while it waits for a buffer. Textures in files of their own have their resolved names and no
// data.
std::optional<Rig> read_gltf(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
