#pragma once

#include <Eigen/SparseCore>
#include <vector>

namespace rigcast::mesh_ik {

// New numbers for the rows of a symmetric matrix that keep its Cholesky factor sparse. Handles only
// take rows away, so the one order serves them all. Throws if the factor would be too large even
// so, as it is for triangles that join vertices at random.
std::vector<int> sparse_numbering(const Eigen::SparseMatrix<double>& matrix);

}  // namespace rigcast::mesh_ik
