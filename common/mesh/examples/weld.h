#pragma once

#include <vector>

#include "common/mesh/examples/examples.h"

namespace rigcast::mesh_ik {

// Vertices that are together in every shape, as along a seam, are one point. Lips that touch at
// rest and part in an example are not.
struct Welding {
  std::vector<int> point_of_vertex;
  std::vector<int> vertex_of_point;  // One of them.
};

Welding weld(const Examples& examples, double tolerance);

}  // namespace rigcast::mesh_ik
