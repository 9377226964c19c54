#pragma once

#include <span>
#include <string>

#include "rigcast/v1/shape.pb.h"

namespace rigcast::cli {

// A deformable mesh as an OBJ file: `vertices` (x y z) in their order, its texture coordinates, and
// its triangles.
std::string obj_text(const v1::Mesh& mesh, std::span<const float> vertices);

}  // namespace rigcast::cli
