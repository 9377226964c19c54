#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats {

// Binary or ASCII, whatever the header says. Facet normals say nothing that the corners do not, and
// are often zero, so they are not read.
MeshFile read_stl(const std::string& name, std::string_view bytes, Sources& sources);

}  // namespace rigcast::formats
