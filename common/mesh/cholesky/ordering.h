#pragma once

#include <Eigen/SparseCore>

#include "common/mesh/cholesky/pattern.h"

namespace rigcast::mesh_ik {

using Numbering = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int>;

// New numbers for the rows of a symmetric matrix, given as its upper triangle, that keep its
// Cholesky factor sparse. Handles only take rows away, so the one order serves them all.
Numbering sparse_numbering(const Eigen::SparseMatrix<double>& upper);

// The matrix has both its triangles. Throws if the factor would be too large, as it is for
// triangles that join vertices at random.
FactorPattern factor_pattern(const Eigen::SparseMatrix<double>& matrix);

}  // namespace rigcast::mesh_ik
