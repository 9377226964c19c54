#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/formats/reading/sources.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// A binary or ASCII FBX 7 file, in its own unit and axes, with a character joint on every node and
// a clip for every take. Nothing while it waits for textures. Throws, naming the feature, for a
// file whose poses it would get wrong.
std::optional<Rig> read_fbx(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
