#pragma once

#include <string>

#include "common/formats/urdf/write/robot.h"
#include "common/model/mesh.h"

// The mesh formats that every reader of URDF knows.
namespace rigcast::formats::urdf_export {

// The triangles of all its primitives.
std::string binary_stl(const Mesh& mesh);

// With its normals and its first texture coordinates. `library` is the name of a file beside it
// that print_mtl() made, or empty.
std::string print_obj(const Primitive& primitive, const std::string& library);

// It belongs beside the material's texture.
std::string print_mtl(const LinkMaterial& material);

}  // namespace rigcast::formats::urdf_export
