#include "mesh_ik/logarithms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <queue>
#include <tuple>

#include "mesh_ik/disjoint_sets.h"
#include "model/rotation.h"

namespace rigcast::mesh_ik {
namespace {

using OwnRotation = std::optional<Eigen::Quaterniond>;

constexpr double kWholeTurnRad = 2 * std::numbers::pi;

// This near to a whole turn, a little swing throws a rotation's axis anywhere.
constexpr double kUnsteadyAxisRad = 1;

// A triangle that an example shrinks to less than this share of its area has no rotation.
constexpr double kCollapsedArea = 1e-6;

// The rotation of a gradient's polar decomposition, with the normal as its third column.
Eigen::Matrix3d polar_frame(const Matrix32& gradient) {
  const Eigen::Vector3d normal = gradient.col(0).cross(gradient.col(1)).normalized();
  const Eigen::Vector3d tangent = (gradient.col(0) + gradient.col(1).cross(normal)).normalized();
  Eigen::Matrix3d frame;
  frame << tangent, normal.cross(tangent), normal;
  return frame;
}

OwnRotation own_rotation(const Element& element, const Vertices& rest, const Vertices& example) {
  const Matrix32 gradient = element.gradient(example);
  const double area = gradient.col(0).cross(gradient.col(1)).norm();
  if (element.area == 0 || area <= kCollapsedArea * element.area) return std::nullopt;
  const Eigen::Matrix3d rotation =
      polar_frame(gradient) * polar_frame(element.gradient(rest)).transpose();
  return Eigen::Quaterniond(rotation).normalized();
}

Eigen::Vector3d logarithm_near(const Eigen::Quaterniond& rotation, const Eigen::Vector3d& near) {
  const Eigen::Vector3d shortest = rotation_vector(rotation);
  const bool unsteady = shortest.norm() < kUnsteadyAxisRad && near.norm() > kWholeTurnRad / 2;
  // Then only the twist about the neighbour's axis is kept, and the swing is left to the stretch.
  const Eigen::Vector3d axis = (unsteady ? near : shortest).normalized();
  const double angle_rad = shortest.dot(axis);
  const double turns = std::round((near.dot(axis) - angle_rad) / kWholeTurnRad);
  return (angle_rad + turns * kWholeTurnRad) * axis;
}

// Turning counts as well as moving, since the tip of a full curl comes back to where it began.
int stillest_element(const std::vector<Element>& elements, const std::vector<OwnRotation>& own,
                     const Vertices& rest, const Vertices& example) {
  const double size = (rest.rowwise().maxCoeff() - rest.rowwise().minCoeff()).norm();
  int stillest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < std::ssize(elements); ++i) {
    if (!own[i]) continue;
    const int point = elements[i].corners[0];
    const double motion =
        (example.col(point) - rest.col(point)).norm() + size * own[i]->vec().norm();
    if (motion < least) std::tie(least, stillest) = std::pair(motion, i);
  }
  return stillest;
}

}  // namespace

Neighbours find_neighbours(const std::vector<Element>& elements, int points) {
  Neighbours neighbours(elements.size());
  DisjointSets linked(elements.size());
  const auto link = [&](int a, int b) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
    linked.join(a, b);
  };

  std::vector<std::pair<std::pair<int, int>, int>> edges;
  edges.reserve(3 * elements.size());
  for (int i = 0; i < std::ssize(elements); ++i) {
    const std::array<int, 3>& corners = elements[i].corners;
    for (int k = 0; k < 3; ++k)
      edges.emplace_back(std::minmax(corners[k], corners[(k + 1) % 3]), i);
  }
  std::ranges::sort(edges);
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].first == edges[i - 1].first) link(edges[i - 1].second, edges[i].second);
  }

  // Ties, and triangles that meet only at a corner.
  std::vector<int> first_at_point(points, -1);
  for (int i = 0; i < std::ssize(elements); ++i) {
    for (const int point : elements[i].corners) {
      int& first = first_at_point[point];
      if (first < 0) first = i;
      if (linked.find(first) != linked.find(i)) link(first, i);
    }
  }
  return neighbours;
}

std::vector<Eigen::Vector3d> consistent_logarithms(const std::vector<Element>& elements,
                                                   const Neighbours& neighbours,
                                                   const Vertices& rest_points,
                                                   const Vertices& example_points) {
  std::vector<OwnRotation> own;
  own.reserve(elements.size());
  for (const Element& element : elements) {
    own.push_back(own_rotation(element, rest_points, example_points));
  }

  // Prim's spanning tree, crossing where rotations differ least: a triangle that an example flips
  // becomes a leaf, and misleads no other.
  using Crossing = std::tuple<double, int, int>;  // Likeness from 0 to 1, to, from.
  std::priority_queue<Crossing> frontier;
  std::vector<Eigen::Vector3d> logarithms(elements.size(), Eigen::Vector3d::Zero());
  std::vector<bool> settled(elements.size());
  const int root = stillest_element(elements, own, rest_points, example_points);
  frontier.emplace(1, root, root);
  while (!frontier.empty()) {
    const auto [likeness, to, from] = frontier.top();
    frontier.pop();
    if (settled[to]) continue;
    settled[to] = true;
    logarithms[to] = own[to] ? logarithm_near(*own[to], logarithms[from]) : logarithms[from];
    const Eigen::Quaterniond rotation = own[to] ? *own[to] : rotation_from_vector(logarithms[to]);
    for (const int next : neighbours[to]) {
      if (settled[next]) continue;
      frontier.emplace(own[next] ? std::abs(own[next]->dot(rotation)) : 0, next, to);
    }
  }
  return logarithms;
}

}  // namespace rigcast::mesh_ik
