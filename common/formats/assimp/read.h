#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats {

// Collada and PLY, as the name's extension says.
MeshFile read_with_assimp(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
