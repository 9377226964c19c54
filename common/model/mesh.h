#pragma once

#include <cstdint>
#include <vector>

namespace rigcast {

// Offsets added to a primitive's vertices, times a weight.
struct MorphTarget {
  std::vector<float> positions;  // x y z for each vertex.
  std::vector<float> normals;    // The same, or empty.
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

  [[nodiscard]] std::size_t vertex_count() const { return positions.size() / 3; }
};

struct Mesh {
  std::vector<Primitive> primitives;
};

// Throws unless the arrays agree in size, indices are in range and numbers are finite.
void validate(const Mesh& mesh);

}  // namespace rigcast
