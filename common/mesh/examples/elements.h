#pragma once

#include <Eigen/SparseCore>
#include <array>
#include <vector>

#include "common/mesh/examples/examples.h"

namespace rigcast::mesh_ik {

// A row fills one SIMD register. Columns of three straddle registers, and stall on each store.
using Matrix32 = Eigen::Matrix<double, 3, 2, Eigen::RowMajor>;

// A term of the energy |G x - M(w)|^2: a triangle, or a tie between pieces of the mesh.
//
// The paper's fourth vertex is free and belongs to one triangle, so it always matches the
// gradient's column along the normal exactly. What is left is the gradient along the two tangents,
// which depends on the three corners alone.
struct Element {
  std::array<int, 3> corners{};  // Points.
  // G: a row for each corner, times the square root of the area, so that the energy does not depend
  // on how finely a part is meshed.
  Matrix32 from_corners;
  double area = 0;  // 0 for a tie or a degenerate triangle, which have no rotation of their own.

  [[nodiscard]] Matrix32 gradient(const Vertices& points) const {
    Matrix32 result;
    for (int axis = 0; axis < 3; ++axis) {
      const double origin = points(axis, corners[0]);
      result.row(axis) = (points(axis, corners[1]) - origin) * from_corners.row(1) +
                         (points(axis, corners[2]) - origin) * from_corners.row(2);
    }
    return result;
  }
};

// One for each triangle. A degenerate one holds its corners' offsets instead of a gradient.
std::vector<Element> triangle_elements(const Vertices& rest_points, const Triangles& triangles);

// Adds weak ties across the narrowest gaps until the points are all connected. The ties form a
// tree, so a piece without a handle follows its neighbour and pulls on nothing.
void tie_pieces(const Vertices& rest_points, std::vector<Element>& elements,
                const Cancelled& cancelled);

// The upper triangle of G^T G: the cotangent Laplacian, and the ties.
Eigen::SparseMatrix<double> stiffness_matrix(const std::vector<Element>& elements, int points);

}  // namespace rigcast::mesh_ik
