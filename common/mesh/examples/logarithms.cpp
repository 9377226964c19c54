#include "common/mesh/examples/logarithms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <queue>
#include <tuple>

#include "common/mesh/examples/disjoint_sets.h"
#include "common/model/rotation.h"

namespace rigcast::mesh_ik {
namespace {

using OwnRotation = std::optional<Eigen::Quaterniond>;

constexpr double kWholeTurnRad = 2 * std::numbers::pi;

// This near to a whole turn, a little swing throws a rotation's axis far off.
constexpr double kUnsteadyAxisRad = 2;
constexpr int kSteadyingSweeps = 20;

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

bool is_unsteady(const Eigen::Vector3d& shortest, const Eigen::Vector3d& near) {
  return shortest.norm() < kUnsteadyAxisRad && near.norm() > kWholeTurnRad / 2;
}

Eigen::Vector3d logarithm_near(const Eigen::Vector3d& shortest, const Eigen::Vector3d& near) {
  // If it is unsteady, only the twist about the neighbour's axis is kept, and the swing is left to
  // the stretch.
  const Eigen::Vector3d axis = (is_unsteady(shortest, near) ? near : shortest).normalized();
  const double angle_rad = shortest.dot(axis);
  const double turns = std::round((near.dot(axis) - angle_rad) / kWholeTurnRad);
  return (angle_rad + turns * kWholeTurnRad) * axis;
}

// The elements that are not `known`, those nearest to one that is coming first.
std::vector<int> inward_order(const Neighbours& neighbours, std::vector<bool> known) {
  std::vector<int> order;
  const auto add_neighbours = [&](int element) {
    for (const int next : neighbours[element]) {
      if (!known[next]) order.push_back(next);
      known[next] = true;
    }
  };
  const std::vector<bool> shore = known;
  for (int i = 0; i < std::ssize(shore); ++i) {
    if (shore[i]) add_neighbours(i);
  }
  for (std::size_t done = 0; done < order.size();) add_neighbours(order[done++]);
  return order;
}

// An unsteady axis is whichever the spanning tree brought, with the tilt of one far element. This
// fills them in again from all sides, and relaxes each toward the mean of its neighbours'.
void steady_axes(const std::vector<OwnRotation>& own, const Neighbours& neighbours,
                 std::vector<Eigen::Vector3d>& logarithms) {
  std::vector<Eigen::Vector3d> shortest(own.size());
  std::vector<bool> known(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    shortest[i] = rotation_vector(own[i] ? *own[i] : rotation_from_vector(logarithms[i]));
    known[i] = !is_unsteady(shortest[i], logarithms[i]);
  }
  const std::vector<int> order = inward_order(neighbours, known);
  for (int sweep = 0; sweep < kSteadyingSweeps; ++sweep) {
    for (const int element : order) {
      Eigen::Vector3d& logarithm = logarithms[element];
      Eigen::Vector3d sum = Eigen::Vector3d::Zero();
      for (const int next : neighbours[element]) {
        if (known[next] && logarithms[next].dot(logarithm) > 0) sum += logarithms[next];
      }
      known[element] = true;
      if (sum.isZero()) continue;
      logarithm = logarithm_near(shortest[element], logarithm.norm() * sum.normalized());
    }
  }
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
    logarithms[to] =
        own[to] ? logarithm_near(rotation_vector(*own[to]), logarithms[from]) : logarithms[from];
    const Eigen::Quaterniond rotation = own[to] ? *own[to] : rotation_from_vector(logarithms[to]);
    for (const int next : neighbours[to]) {
      if (settled[next]) continue;
      frontier.emplace(own[next] ? std::abs(own[next]->dot(rotation)) : 0, next, to);
    }
  }
  steady_axes(own, neighbours, logarithms);
  return logarithms;
}

}  // namespace rigcast::mesh_ik
