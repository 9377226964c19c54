#include "common/mesh/examples/ordering.h"

#include <Eigen/OrderingMethods>

#include "common/base/error.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kMaxFactorEntries = 30e6;
constexpr double kMaxFactorProducts = 15e9;

// Counts the factor's entries along the elimination tree, without storing them. Eigen's own
// analysis would allocate them, and cannot be stopped.
void check_factor_size(const Eigen::SparseMatrix<double>& matrix, const Eigen::VectorXi& old_of_new,
                       const std::vector<int>& new_of_old) {
  std::vector<int> parents(matrix.cols(), -1);
  std::vector<int> last_row(matrix.cols(), -1);
  std::vector<int> column_sizes(matrix.cols(), 0);
  double entries = 0;
  double products = 0;
  for (int row = 0; row < matrix.cols(); ++row) {
    for (Eigen::SparseMatrix<double>::InnerIterator it(matrix, old_of_new[row]); it; ++it) {
      for (int column = new_of_old[it.index()]; column < row && last_row[column] != row;
           column = parents[column]) {
        if (parents[column] < 0) parents[column] = row;
        last_row[column] = row;
        entries += 1;
        products += ++column_sizes[column];
      }
    }
    if (entries > kMaxFactorEntries || products > kMaxFactorProducts) {
      refuse("the mesh's triangles are too tangled to deform; remesh it as a surface");
    }
  }
}

}  // namespace

std::vector<int> sparse_numbering(const Eigen::SparseMatrix<double>& matrix) {
  Eigen::AMDOrdering<int>::PermutationType old_of_new;
  Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Lower>(), old_of_new);
  std::vector<int> new_of_old(matrix.cols());
  for (int row = 0; row < matrix.cols(); ++row) new_of_old[old_of_new.indices()[row]] = row;
  check_factor_size(matrix, old_of_new.indices(), new_of_old);
  return new_of_old;
}

}  // namespace rigcast::mesh_ik
