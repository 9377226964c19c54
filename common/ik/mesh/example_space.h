#pragma once

#include <vector>

#include "mesh_ik/elements.h"

namespace rigcast::mesh_ik {

// What an example does to an element, whose gradient there is exp(log R) S: log R in three numbers,
// then S less the rest shape's in six. S is whatever the rotation leaves, so the product is the
// example's gradient even where the rotation is borrowed or rounded.
using Feature = Eigen::Matrix<double, 9, 1>;

// Inside the solver the weights are the examples' alone. The rest shape has what they leave of 1,
// and its features are zero.
struct ExampleSpace {
  std::vector<int> point_of_vertex;
  Vertices rest_points;  // Welded, and numbered for a sparse factor.
  std::vector<Element> elements;
  Eigen::SparseMatrix<double> stiffness;
  int examples = 0;
  // For each element, a column for each example. These are most of the memory, so they are floats.
  Eigen::Matrix<float, 9, Eigen::Dynamic> features;
  double size = 0;  // The diagonal of the rest shape's box.
  double area = 0;
  int anchor = 0;           // The point that moves least among the examples,
  Vertices anchor_offsets;  // and how far it moves in each.

  [[nodiscard]] Feature feature(int element, int example) const {
    return features.col(element * examples + example).cast<double>();
  }
};

}  // namespace rigcast::mesh_ik
