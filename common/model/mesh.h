#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rigcast {

// Offsets added to a primitive's vertices, times a weight.
struct MorphTarget {
  std::vector<float> positions;  // x y z for each vertex.
  std::vector<float> normals;    // The same, or empty.
  std::vector<float> tangents;   // The same, or empty.
};

// Triangles that share a material. Each array is empty or has an entry for every vertex.
struct Primitive {
  std::vector<float> positions;        // x y z, in the shape's coordinates.
  std::vector<float> normals;          // x y z. Empty leaves them to the viewer.
  std::vector<float> uvs;              // u v, with v running down the image.
  std::vector<float> colors;           // Linear r g b a, multiplying the material.
  std::vector<std::uint32_t> indices;  // Three a triangle, counter-clockwise seen from outside.

  int influences = 0;                      // Entries for each vertex in the next two arrays.
  std::vector<std::uint32_t> skin_joints;  // Indices into Skin::nodes.
  std::vector<float> skin_weights;         // Each vertex's sum to 1.

  std::vector<MorphTarget> morph_targets;

  // In a deformable mesh: each vertex's number in the mesh's file, which seams may repeat.
  std::vector<std::uint32_t> file_vertices;

  // x y z w, as in glTF. Empty leaves a normal texture's axes to follow from its coordinates.
  std::vector<float> tangents;
  std::vector<std::vector<float>> more_uvs;  // The sets that come after `uvs`.
  std::string extras;                        // JSON text from a glTF file, or empty.

  [[nodiscard]] std::size_t vertex_count() const { return positions.size() / 3; }

  // The set of texture coordinates that serves a texture which asks for `wanted`: 0 for `uvs`,
  // which also stands in for a set that is absent, and from 1 for `more_uvs`.
  [[nodiscard]] unsigned uv_set(unsigned wanted) const {
    return wanted > 0 && wanted <= more_uvs.size() && !more_uvs[wanted - 1].empty() ? wanted : 0;
  }
};

// One shape of a deformable mesh.
struct MeshExample {
  std::string name;
  std::vector<float> positions;  // x y z for each vertex of the mesh's file.
};

struct Mesh {
  std::vector<Primitive> primitives;
  std::vector<MeshExample> examples;  // Empty unless it is deformable. The first is at rest.

  [[nodiscard]] bool deformable() const { return !examples.empty(); }
  // Of a deformable mesh.
  [[nodiscard]] std::size_t file_vertex_count() const { return examples[0].positions.size() / 3; }
};

// Throws unless the arrays agree in size, indices are in range and numbers are finite.
void validate(const Mesh& mesh);

}  // namespace rigcast
