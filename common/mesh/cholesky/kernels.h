#pragma once

#include "common/mesh/cholesky/pattern.h"

namespace rigcast::mesh_ik {

// A sparse Cholesky factor, A = L L^T, by panels.
//
// Right-hand sides come in fours, called quads. Each unknown has `quads` of them side by side, so
// that one pass over the factor serves them all.
struct CholeskyKernels {
  // Turns the lower triangle of A, laid out as the pattern says, into L. Each panel's square is
  // left inverted. False unless A is positive definite.
  bool (*factor)(const FactorPattern& pattern, double* values);

  // Multiply the sides by L^-1, and by L^-T.
  void (*forward)(const FactorPattern& pattern, const double* values, int quads, double* sides);
  void (*backward)(const FactorPattern& pattern, const double* values, int quads, double* sides);

  // Writes the `quads` by `quads` dot products of the sides, each quad of all unknowns as a vector.
  void (*products)(const double* sides, int unknowns, int quads, double* products);
};

// For the best instruction set that the CPU has.
CholeskyKernels cholesky_kernels();

}  // namespace rigcast::mesh_ik
