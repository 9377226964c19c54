#include "common/model/mesh.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/name_index.h"
#include "common/model/validate.h"

namespace rigcast {
namespace {

void check_attribute(const std::vector<float>& numbers, std::size_t wanted, std::string_view what) {
  if (!numbers.empty() && numbers.size() != wanted) {
    refuse("a mesh has {} numbers of {} where its vertices need {}", numbers.size(), what, wanted);
  }
  if (!std::ranges::all_of(numbers, [](float x) { return std::abs(x) <= kMaxMagnitude; })) {
    refuse("a mesh's {} hold NaN, infinity or a number beyond {:g}", what, kMaxMagnitude);
  }
}

void check_primitive(const Primitive& primitive) {
  const std::size_t vertices = primitive.vertex_count();
  check_attribute(primitive.positions, 3 * vertices, "positions");
  check_attribute(primitive.normals, 3 * vertices, "normals");
  check_attribute(primitive.uvs, 2 * vertices, "texture coordinates");
  check_attribute(primitive.colors, 4 * vertices, "colours");
  check_attribute(primitive.tangents, 4 * vertices, "tangents");
  if (primitive.more_uvs.size() >= kMaxUvSets) {
    refuse("a mesh has more than {} sets of texture coordinates", kMaxUvSets);
  }
  for (const std::vector<float>& uvs : primitive.more_uvs) {
    check_attribute(uvs, 2 * vertices, "texture coordinates");
  }

  if (!primitive.file_vertices.empty() && primitive.file_vertices.size() != vertices) {
    refuse("a mesh's file vertices do not match its {} vertices", vertices);
  }

  if (primitive.indices.size() % 3 != 0) refuse("a mesh's indices do not make whole triangles");
  for (const std::uint32_t index : primitive.indices) {
    if (index >= vertices) refuse("a mesh of {} vertices refers to vertex {}", vertices, index);
  }

  const std::size_t entries = vertices * static_cast<std::size_t>(primitive.influences);
  if (primitive.influences < 0 || primitive.skin_joints.size() != entries ||
      primitive.skin_weights.size() != entries) {
    refuse("a mesh's skin joints and weights do not match its {} vertices", vertices);
  }
  check_attribute(primitive.skin_weights, entries, "skin weights");

  if (primitive.morph_targets.size() > kMaxMorphTargets) {
    refuse("a mesh has {} morph targets; the limit is {}", primitive.morph_targets.size(),
           kMaxMorphTargets);
  }
  for (const MorphTarget& target : primitive.morph_targets) {
    check_attribute(target.positions, 3 * vertices, "morph positions");
    check_attribute(target.normals, 3 * vertices, "morph normals");
    check_attribute(target.tangents, 3 * vertices, "morph tangents");
  }
}

void check_deformable(const Mesh& mesh) {
  const std::size_t vertices = mesh.file_vertex_count();
  NameIndex names("example");
  for (const MeshExample& example : mesh.examples) {
    require_name(example.name, "example");
    names.add(example.name, 0);
    if (example.positions.size() != 3 * vertices) {
      refuse("example '{}' has {} numbers, but the rest shape's {} vertices take {}", example.name,
             example.positions.size(), vertices, 3 * vertices);
    }
    check_attribute(example.positions, 3 * vertices, "examples");
  }
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.influences > 0 || !primitive.morph_targets.empty()) {
      refuse("a mesh with examples can have neither skin weights nor morph targets");
    }
    if (primitive.file_vertices.size() != primitive.vertex_count() ||
        std::ranges::any_of(primitive.file_vertices, [&](auto at) { return at >= vertices; })) {
      refuse("each vertex of a mesh with examples must name one of their {} vertices", vertices);
    }
  }
}

}  // namespace

void validate(const Mesh& mesh) {
  for (const Primitive& primitive : mesh.primitives) check_primitive(primitive);
  if (mesh.deformable()) check_deformable(mesh);
}

}  // namespace rigcast
