#pragma once

#include <Eigen/Geometry>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/sources.h"
#include "model/material.h"
#include "model/mesh.h"
#include "model/rig.h"

namespace rigcast::formats {

// The geometry of a file, with any hierarchy flattened.
struct MeshFile {
  Mesh mesh;
  // Their names need not be unique. A texture has its data, or the resolved name of its file.
  std::vector<Material> materials;
  std::vector<int> primitive_materials;  // Into `materials` for each primitive, or -1.
  UpAxis up_axis = UpAxis::kZ;
  double metres_per_unit = 0;
  // Of an OBJ file: its "v" lines, with which the first primitive begins, and for each vertex of
  // each primitive the one that it came from.
  std::size_t file_vertex_count = 0;
  std::vector<std::vector<std::uint32_t>> file_vertices;

  // Adds a rigid copy of `primitive`, to the last primitive if that has the same material and the
  // same arrays. A mirrored copy still faces outward.
  void add(const Primitive& primitive, const Eigen::Affine3d& file_from_primitive, int material);
};

// By the name's extension. The mesh is validated and has triangles, unless it waits for a file.
MeshFile read_mesh_file(const std::string& name, std::string_view bytes, Sources& sources);

MeshFile read_obj(const std::string& name, std::string_view bytes, Sources& sources);

// An OBJ file's vertices, and how its faces join them. It need not have faces.
struct ObjShape {
  std::vector<float> positions;                                // x y z for each "v" line.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;  // They may be out of range.
};

ObjShape read_obj_shape(std::string_view bytes);

// STL, Collada and PLY.
MeshFile read_with_assimp(const std::string& name, std::string_view bytes);

double srgb_from_linear(double linear);
double linear_from_srgb(double srgb);

}  // namespace rigcast::formats
