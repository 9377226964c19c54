#pragma once

#include <Eigen/Geometry>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/formats/reading/sources.h"
#include "common/model/material.h"
#include "common/model/mesh.h"
#include "common/model/rig.h"

namespace rigcast::formats {

// The geometry of a file, with any hierarchy flattened.
struct MeshFile {
  Mesh mesh;
  // Their names need not be unique. A texture has its data, or the resolved name of its file.
  std::vector<Material> materials;
  std::vector<int> primitive_materials;  // Into `materials` for each primitive, or -1.
  UpAxis up_axis = UpAxis::kZ;
  double metres_per_unit = 0;
  std::string copyright;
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

// One example of a deformable mesh: its vertices, and how its faces join them, if it has any.
struct ExampleShape {
  std::vector<float> positions;                                // x y z for each vertex.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;  // They may be out of range.
};

double srgb_from_linear(double linear);
double linear_from_srgb(double srgb);

}  // namespace rigcast::formats
