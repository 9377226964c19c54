#include "common/mesh/examples/elements.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace rigcast::mesh_ik {
namespace {

// A triangle is degenerate if its height is less than this share of its longest edge.
constexpr double kThinnestTriangle = 1e-5;

Element triangle_element(const Vertices& rest_points, const std::array<int, 3>& corners) {
  const Eigen::Vector3d a = rest_points.col(corners[1]) - rest_points.col(corners[0]);
  const Eigen::Vector3d b = rest_points.col(corners[2]) - rest_points.col(corners[0]);
  const double twice_area = a.cross(b).norm();
  const double longest_squared =
      std::max({a.squaredNorm(), b.squaredNorm(), (a - b).squaredNorm()});

  Element element{.corners = corners};
  Eigen::Matrix2d from_edges = Eigen::Matrix2d::Identity();
  if (twice_area > kThinnestTriangle * longest_squared) {
    element.area = twice_area / 2;
    const double base = a.norm();
    Eigen::Matrix2d edges_in_plane;
    edges_in_plane << base, a.dot(b) / base, 0, twice_area / base;
    from_edges = std::sqrt(element.area) * edges_in_plane.inverse();
  }
  element.from_corners << -from_edges.colwise().sum(), from_edges;
  return element;
}

}  // namespace

std::vector<Element> triangle_elements(const Vertices& rest_points, const Triangles& triangles) {
  std::vector<Element> elements;
  elements.reserve(triangles.cols());
  for (const auto& corners : triangles.colwise()) {
    elements.push_back(triangle_element(rest_points, {corners[0], corners[1], corners[2]}));
  }
  return elements;
}

Eigen::SparseMatrix<double> stiffness_matrix(const std::vector<Element>& elements, int points) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(points + 3 * elements.size());
  std::vector<double> diagonal(points);
  for (const Element& element : elements) {
    const Eigen::Matrix3d block = element.from_corners * element.from_corners.transpose();
    for (int i = 0; i < 3; ++i) {
      const int row = element.corners[i];
      for (int j = 0; j < 3; ++j) {
        const int column = element.corners[j];
        if (row == column) diagonal[row] += block(i, j);
        if (row < column) entries.emplace_back(row, column, block(i, j));
      }
    }
  }
  for (int point = 0; point < points; ++point) entries.emplace_back(point, point, diagonal[point]);
  Eigen::SparseMatrix<double> matrix(points, points);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace rigcast::mesh_ik
