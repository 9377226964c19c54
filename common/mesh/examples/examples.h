#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <functional>
#include <vector>

// Mesh-based inverse kinematics (Sumner, Zwicker, Gotsman and Popovic, 2005). The method is in
// docs/contributing/algorithms.md.
namespace rigcast::mesh_ik {

using Vertices = Eigen::Matrix3Xd;   // A column for each vertex.
using Triangles = Eigen::Matrix3Xi;  // A column of vertex indices for each triangle.

// Asked between passes over the mesh, on the working thread. True makes the work throw kCancelled.
using Cancelled = std::function<bool()>;

// One mesh in several shapes, all in the same coordinates.
struct Examples {
  Vertices rest;
  Triangles triangles;
  std::vector<Vertices> shapes;  // Not counting the rest shape. There may be none.
};

// docs/limits.md lists these for users.
inline constexpr std::size_t kMaxVertices = 200'000;  // Copies along seams included.
inline constexpr std::size_t kMaxTriangles = 400'000;
inline constexpr std::size_t kMaxExamples = 64;
// Examples times triangles, or times vertices if there are more of those.
inline constexpr std::size_t kMaxExampleSize = 4'000'000;
inline constexpr std::size_t kMaxFreeGroups = 64;  // Handles of several vertices and no rotation.
inline constexpr double kMaxWeight = 100;          // Either side of zero.
inline constexpr int kMaxIterations = 200;

// Throws if a mesh of this size is past a limit, so that callers can ask before they gather it.
void check_size(std::size_t vertices, std::size_t triangles, std::size_t examples);

// Throws unless sizes are within limits and agree, indices are in range and numbers are finite.
void validate(const Examples& examples);

void throw_if_cancelled(const Cancelled& cancelled);

}  // namespace rigcast::mesh_ik
