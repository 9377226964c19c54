#include "common/mesh/examples/examples.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::mesh_ik {
namespace {

bool is_in_range(const Vertices& vertices) {
  return (vertices.array().abs() <= kMaxMagnitude).all();
}

}  // namespace

void check_size(std::size_t vertices, std::size_t triangles, std::size_t examples) {
  if (vertices > kMaxVertices || triangles > kMaxTriangles) {
    refuse("a deformable mesh has {} vertices and {} triangles; the limits are {} and {}", vertices,
           triangles, kMaxVertices, kMaxTriangles);
  }
  if (examples > kMaxExamples) {
    refuse("a deformable mesh has {} examples; the limit is {}", examples, kMaxExamples);
  }
  const std::size_t room = kMaxExampleSize / std::max({vertices, triangles, std::size_t{1}});
  if (examples > room) {
    refuse("a mesh of {} vertices and {} triangles has {} examples; the limit at that size is {}",
           vertices, triangles, examples, room);
  }
}

void validate(const Examples& examples) {
  const Eigen::Index count = examples.rest.cols();
  check_size(count, examples.triangles.cols(), examples.shapes.size());
  if (examples.triangles.cols() == 0) refuse("a deformable mesh has no triangles");
  for (const int index : examples.triangles.reshaped()) {
    if (index < 0 || index >= count) {
      refuse("a mesh of {} vertices refers to vertex {}", count, index);
    }
  }
  if (!is_in_range(examples.rest)) {
    refuse("the rest shape holds NaN, infinity or a number beyond {:g}", kMaxMagnitude);
  }
  for (std::size_t i = 0; i < examples.shapes.size(); ++i) {
    if (examples.shapes[i].cols() != count) {
      refuse("example {} has {} vertices, but the rest shape has {}", i + 1,
             examples.shapes[i].cols(), count);
    }
    if (!is_in_range(examples.shapes[i])) {
      refuse("example {} holds NaN, infinity or a number beyond {:g}", i + 1, kMaxMagnitude);
    }
  }
}

void throw_if_cancelled(const Cancelled& cancelled) {
  if (cancelled && cancelled()) fail(ErrorCode::kCancelled, "the mesh solve was cancelled");
}

}  // namespace rigcast::mesh_ik
