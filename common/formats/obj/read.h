#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"

namespace rigcast::formats {

MeshFile read_obj(const std::string& name, std::string_view bytes, Sources& sources);

// Just the vertices, and the outlines of any faces.
ExampleShape read_obj_shape(std::string_view bytes);

}  // namespace rigcast::formats
