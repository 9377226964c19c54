#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats {

// MuJoCo's own binary mesh. One that has no faces is the convex hull of its vertices.
MeshFile read_msh(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
