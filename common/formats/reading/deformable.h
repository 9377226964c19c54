#pragma once

#include <string>
#include <string_view>

#include "common/formats/reading/mesh_file.h"
#include "common/model/shape.h"

namespace rigcast::formats {

// An OBJ file, or a glTF's meshes as one, with examples. The names of their files are resolved.
// It has no primitives while it waits for a file.
MeshFile read_deformable(const std::string& name, std::string_view bytes,
                         const ExampleSources& examples, Sources& sources);

}  // namespace rigcast::formats
