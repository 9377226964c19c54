#include "common/surfaces/normals.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <vector>

// A *corner* is an entry of Primitive::indices: one vertex as one triangle uses it.
namespace rigcast {
namespace {

using Indices = std::vector<std::uint32_t>;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t root = find(b);
    parents_[find(a)] = root;
  }

 private:
  Indices parents_;
};

std::uint32_t next_corner(std::uint32_t corner) { return corner - corner % 3 + (corner + 1) % 3; }

Eigen::Vector3d corner_position(const Primitive& primitive, std::uint32_t corner) {
  const std::size_t vertex = primitive.indices[corner];
  return Eigen::Vector3f::Map(&primitive.positions[3 * vertex]).cast<double>();
}

// The cross and dot products of the two edges that leave a corner.
std::pair<Eigen::Vector3d, double> corner_products(const Primitive& primitive,
                                                   std::uint32_t corner) {
  const Eigen::Vector3d apex = corner_position(primitive, corner);
  const Eigen::Vector3d a = corner_position(primitive, next_corner(corner)) - apex;
  const Eigen::Vector3d b = corner_position(primitive, next_corner(next_corner(corner))) - apex;
  return {a.cross(b), a.dot(b)};
}

// For each vertex, one that stands for all those in its place.
Indices weld(const Primitive& primitive) {
  const auto place = [&](std::size_t vertex) {
    const float* p = &primitive.positions[3 * vertex];
    return std::tuple(p[0], p[1], p[2]);
  };
  Indices order(primitive.vertex_count());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, place);
  Indices welded(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeated = i > 0 && place(order[i]) == place(order[i - 1]);
    welded[order[i]] = repeated ? welded[order[i - 1]] : order[i];
  }
  return welded;
}

// Groups the corners that are joined across edges that are not creases.
DisjointSets smooth_fans(const Primitive& primitive,
                         const std::vector<Eigen::Vector3d>& face_normals) {
  const Indices welded = weld(primitive);
  const auto edge_key = [&](std::uint32_t from, std::uint32_t to) {
    return std::uint64_t{welded[primitive.indices[from]]} << 32 | welded[primitive.indices[to]];
  };
  const double crease_cosine = std::cos(kCreaseAngleRad);
  DisjointSets fans(primitive.indices.size());
  std::unordered_map<std::uint64_t, std::uint32_t> corner_by_edge(primitive.indices.size());
  for (std::uint32_t corner = 0; corner < primitive.indices.size(); ++corner) {
    if (face_normals[corner / 3].isZero()) continue;
    const std::uint32_t next = next_corner(corner);
    const auto twin = corner_by_edge.find(edge_key(next, corner));
    if (twin == corner_by_edge.end()) {
      corner_by_edge.emplace(edge_key(corner, next), corner);
    } else if (face_normals[corner / 3].dot(face_normals[twin->second / 3]) > crease_cosine) {
      fans.join(next, twin->second);
      fans.join(corner, next_corner(twin->second));
    }
  }
  return fans;
}

template <class Value>
std::vector<Value> gather(const std::vector<Value>& values, std::size_t width,
                          const Indices& vertices) {
  std::vector<Value> gathered;
  if (values.empty()) return gathered;
  gathered.reserve(width * vertices.size());
  for (const std::size_t vertex : vertices) {
    gathered.insert(gathered.end(), values.begin() + width * vertex,
                    values.begin() + width * (vertex + 1));
  }
  return gathered;
}

void gather_attributes(const Primitive& from, const Indices& vertices, Primitive& to) {
  to.positions = gather(from.positions, 3, vertices);
  to.uvs = gather(from.uvs, 2, vertices);
  to.more_uvs = from.more_uvs;
  for (std::vector<float>& uvs : to.more_uvs) uvs = gather(uvs, 2, vertices);
  to.colors = gather(from.colors, 4, vertices);
  to.file_vertices = gather(from.file_vertices, 1, vertices);
  to.influences = from.influences;
  to.skin_joints = gather(from.skin_joints, from.influences, vertices);
  to.skin_weights = gather(from.skin_weights, from.influences, vertices);
  for (const MorphTarget& target : from.morph_targets) {
    to.morph_targets.push_back(
        {gather(target.positions, 3, vertices), gather(target.normals, 3, vertices)});
  }
}

}  // namespace

Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear) {
  Eigen::Matrix3d cofactors;
  for (int i = 0; i < 3; ++i) {
    cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
  }
  // Scaled so that it fits a float whatever the shape's size.
  const double largest = cofactors.cwiseAbs().maxCoeff();
  if (largest > 0) cofactors /= largest;
  return linear.determinant() < 0 ? Eigen::Matrix3d(-cofactors) : cofactors;
}

Primitive with_smooth_normals(const Primitive& primitive) {
  const std::size_t corners = primitive.indices.size();
  std::vector<Eigen::Vector3d> face_normals;
  for (std::uint32_t corner = 0; corner < corners; corner += 3) {
    face_normals.push_back(corner_products(primitive, corner).first.normalized());
  }

  // Weighting by angle makes the result independent of how a face was cut into triangles.
  DisjointSets fans = smooth_fans(primitive, face_normals);
  std::vector<Eigen::Vector3d> fan_normals(corners, Eigen::Vector3d::Zero());
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    const auto [cross, dot] = corner_products(primitive, corner);
    fan_normals[fans.find(corner)] += std::atan2(cross.norm(), dot) * face_normals[corner / 3];
  }

  Primitive smoothed;
  Indices sources;
  std::unordered_map<std::uint64_t, std::uint32_t> vertex_by_fan(corners);
  for (std::uint32_t corner = 0; corner < corners; ++corner) {
    const std::uint32_t fan = fans.find(corner);
    const std::uint32_t source = primitive.indices[corner];
    const auto [vertex, added] =
        vertex_by_fan.try_emplace(std::uint64_t{fan} << 32 | source, sources.size());
    smoothed.indices.push_back(vertex->second);
    if (!added) continue;
    sources.push_back(source);
    const Eigen::Vector3f normal = fan_normals[fan].normalized().cast<float>();
    smoothed.normals.insert(smoothed.normals.end(), normal.begin(), normal.end());
  }
  gather_attributes(primitive, sources, smoothed);
  return smoothed;
}

}  // namespace rigcast
