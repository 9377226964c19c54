#pragma once

#include "common/mesh/examples/blocks.h"

namespace rigcast::mesh_ik {

// The passes over a mesh's elements. Each blends the examples by `weights` into M. A point, or a
// load on one, is four numbers: x, y, z and a zero.
struct BlendKernels {
  // Adds G^T M to the load.
  void (*add_load)(const Blocks& blocks, const double* weights, double* load);

  // Returns |G x - M|^2. Unless `slope` is null, writes half of its gradient in the weights there.
  double (*energy)(const Blocks& blocks, const double* weights, const double* points,
                   double* slope);

  // Adds G^T dM/dw to `loads`, in which each point has a load for each example, and writes the
  // square matrix of the dot products of the dM/dw.
  void (*add_derivatives)(const Blocks& blocks, const double* weights, double* loads,
                          double* products);
};

// For the best instruction set that the CPU has.
BlendKernels blend_kernels();

}  // namespace rigcast::mesh_ik
