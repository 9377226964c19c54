#pragma once

#include <Eigen/SparseCore>
#include <vector>

#include "common/mesh/cholesky/pattern.h"
#include "common/mesh/examples/blocks.h"
#include "common/mesh/examples/examples.h"

namespace rigcast::mesh_ik {

// Inside the solver the weights are the examples' alone. The rest shape has what they leave of 1,
// and its features are zero.
struct ExampleSpace {
  std::vector<int> point_of_vertex;
  Vertices rest_points;                   // Welded, and numbered for a sparse factor.
  std::vector<Eigen::Matrix3Xf> offsets;  // From those to each example's, to make coarse meshes of.
  Blocks blocks;
  Eigen::SparseMatrix<double> stiffness;  // Both triangles. A column's entries are in no order.
  FactorPattern pattern;
  double size = 0;  // The diagonal of the rest shape's box.
  double area = 0;
  int anchor = 0;           // The point that moves least among the examples,
  Vertices anchor_offsets;  // and how far it moves in each.

  [[nodiscard]] int examples() const { return blocks.examples; }
  [[nodiscard]] int points() const { return static_cast<int>(rest_points.cols()); }
};

}  // namespace rigcast::mesh_ik
