#pragma once

#include <array>
#include <vector>

namespace rigcast::mesh_ik {

// Elements are kept in blocks, so that a pass over the mesh has one in each SIMD lane. The last
// block is filled up with elements that are all zeros, and add nothing.
inline constexpr int kBlockSize = 8;

template <class Number>
using PerElement = std::array<Number, kBlockSize>;

// A gradient is six numbers: x, y and z along the first tangent, then along the second.
struct alignas(32) ElementBlock {
  std::array<PerElement<double>, 6> rest_gradient{};
  // The rows of G for the second and the third corner. The first's is minus their sum.
  PerElement<std::array<double, 4>> from_edges{};
  PerElement<std::array<int, 3>> corners{};
};

// What an example does to each element, whose gradient there is exp(log R) S. S is whatever the
// rotation leaves, so the product is the example's gradient even where the rotation is borrowed or
// rounded. Features are most of the memory, so they are floats.
struct alignas(32) FeatureBlock {
  std::array<PerElement<float>, 6> stretch{};    // S, less the rest shape's.
  std::array<PerElement<float>, 3> logarithm{};  // Of R.
};

struct Blocks {
  int examples = 0;
  std::vector<ElementBlock> elements;
  std::vector<FeatureBlock> features;  // For each block of elements, one for each example.
};

}  // namespace rigcast::mesh_ik
