#include "viewer/render/coarse_mesh.h"

#include <meshoptimizer.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

namespace rigcast::viewer {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::size_t kPositionBytes = 3 * sizeof(float);

Indices simplify(const std::vector<float>& positions, const Indices& indices,
                 double relative_error) {
  // Without a floor, a part that is thinner than the error would vanish.
  constexpr std::size_t kFewestIndices = 3 * 12;
  if (indices.size() <= kFewestIndices) return indices;
  Indices fewer(indices.size());
  fewer.resize(meshopt_simplify(fewer.data(), indices.data(), indices.size(), positions.data(),
                                positions.size() / 3, kPositionBytes, kFewestIndices,
                                relative_error, 0, nullptr));
  return fewer;
}

// Welding compares bits, so it would leave a crack between 1e-17 and 0, or between -0 and 0.
std::vector<float> snapped(std::vector<float> positions) {
  float largest = std::numeric_limits<float>::min();
  for (const float x : positions) largest = std::max(largest, std::abs(x));
  const double step = std::ldexp(1.0, std::ilogb(largest) - 22);
  for (float& x : positions) x = static_cast<float>(step * std::lround(x / step));
  return positions;
}

// The same triangles with one vertex for each place.
struct Welded {
  explicit Welded(const Primitive& triangles) : indices(triangles.indices.size()) {
    const std::size_t count = triangles.vertex_count();
    const std::vector<float> places = snapped(triangles.positions);
    Indices place_of(count);
    twins.resize(meshopt_generateVertexRemap(place_of.data(), nullptr, count, places.data(), count,
                                             kPositionBytes));
    positions.resize(3 * twins.size());
    meshopt_remapVertexBuffer(positions.data(), places.data(), count, kPositionBytes,
                              place_of.data());
    meshopt_remapIndexBuffer(indices.data(), triangles.indices.data(), indices.size(),
                             place_of.data());
    // This bounds the work where a great many faces meet, as at the tip of a cone.
    constexpr std::size_t kMostTwins = 64;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
      if (twins[place_of[vertex]].size() < kMostTwins) twins[place_of[vertex]].push_back(vertex);
    }
  }

  std::vector<float> positions;
  Indices indices;
  std::vector<Indices> twins;  // The original vertices in each place.
};

// Turns each corner from a place into the vertex there whose normal best suits the triangle.
void restore_creases(const Welded& welded, const std::vector<float>& normals, Indices& corners) {
  const auto position = [&](std::size_t corner) {
    return Eigen::Vector3f::Map(&welded.positions[3 * corners[corner]]);
  };
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const Eigen::Vector3f face =
        (position(first + 1) - position(first)).cross(position(first + 2) - position(first));
    const auto fit = [&](std::uint32_t vertex) {
      return face.dot(Eigen::Vector3f::Map(&normals[3 * vertex]));
    };
    for (std::size_t corner = first; corner < first + 3; ++corner) {
      corners[corner] = std::ranges::max(welded.twins[corners[corner]], {}, fit);
    }
  }
}

}  // namespace

Indices coarse_indices(const Primitive& triangles, double relative_error, bool keep_seams) {
  if (keep_seams) return simplify(triangles.positions, triangles.indices, relative_error);
  // The simplifier cannot remove a vertex where creases meet, and machined parts have many.
  const Welded welded(triangles);
  Indices coarse = simplify(welded.positions, welded.indices, relative_error);
  restore_creases(welded, triangles.normals, coarse);
  return coarse;
}

}  // namespace rigcast::viewer
