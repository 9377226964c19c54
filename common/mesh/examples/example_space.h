#pragma once

#include <vector>

#include "common/mesh/examples/elements.h"

namespace rigcast::mesh_ik {

// What an example does to an element, whose gradient there is exp(log R) S. S is whatever the
// rotation leaves, so the product is the example's gradient even where the rotation is borrowed or
// rounded.
struct Feature {
  Matrix32 stretch;           // S, less the rest shape's.
  Eigen::Vector3d logarithm;  // Of R.

  [[nodiscard]] double dot(const Feature& other) const {
    return stretch.cwiseProduct(other.stretch).sum() + logarithm.dot(other.logarithm);
  }
};

// Features are most of the memory, so they are kept as floats.
struct StoredFeature {
  Eigen::Matrix<float, 3, 2, Eigen::RowMajor> stretch;
  Eigen::Vector3f logarithm;
};

// Inside the solver the weights are the examples' alone. The rest shape has what they leave of 1,
// and its features are zero.
struct ExampleSpace {
  std::vector<int> point_of_vertex;
  Vertices rest_points;  // Welded, and numbered for a sparse factor.
  std::vector<Element> elements;
  Eigen::SparseMatrix<double> stiffness;
  int examples = 0;
  std::vector<StoredFeature> features;  // For each element, one for each example.
  double size = 0;                      // The diagonal of the rest shape's box.
  double area = 0;
  int anchor = 0;           // The point that moves least among the examples,
  Vertices anchor_offsets;  // and how far it moves in each.

  [[nodiscard]] Feature feature(int element, int example) const {
    const StoredFeature& stored = features[element * examples + example];
    return {stored.stretch.cast<double>(), stored.logarithm.cast<double>()};
  }
};

}  // namespace rigcast::mesh_ik
