#include <gtest/gtest.h>

#include <random>
#include <set>

#include "common/mesh/cholesky/kernels.h"
#include "common/mesh/cholesky/ordering.h"
#include "common/simd/instruction_set.h"

namespace rigcast::mesh_ik {
namespace {

constexpr int kUnknowns = 300;

// A graph's Laplacian with `shift` added to its diagonal, numbered for a sparse factor. The graph
// is a clique of each panel's width, and then a part that is joined at random.
Eigen::SparseMatrix<double> shifted_laplacian(double shift) {
  std::mt19937_64 random(1);
  Eigen::MatrixXd dense = shift * Eigen::MatrixXd::Identity(kUnknowns, kUnknowns);
  const auto join = [&](int a, int b) {
    dense(a, a) += 1;
    dense(b, b) += 1;
    dense(std::min(a, b), std::max(a, b)) -= 1;
  };
  int first = 0;
  for (int size = 1; size <= kMaxPanelWidth; first += size++) {
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) join(first + a, first + b);
    }
  }
  const auto any = [&] { return first + static_cast<int>(random() % (kUnknowns - first)); };
  for (int edge = 0; edge < 2 * kUnknowns; ++edge) {
    const int a = any();
    join(a, any());
  }
  const Eigen::SparseMatrix<double> upper = dense.sparseView();
  Eigen::SparseMatrix<double> matrix;
  matrix = upper.selfadjointView<Eigen::Upper>().twistedBy(sparse_numbering(upper));
  return matrix;
}

std::vector<double> panel_values(const FactorPattern& pattern, const Eigen::MatrixXd& matrix) {
  std::vector<double> values;
  values.reserve(pattern.values);
  for (const Panel& panel : pattern.panels) {
    for (int i = 0; i < panel.width + panel.height; ++i) {
      const int row = i < panel.width ? panel.first_column + i
                                      : pattern.rows[panel.first_row + i - panel.width];
      for (int j = 0; j < panel.width; ++j) values.push_back(matrix(row, panel.first_column + j));
    }
  }
  return values;
}

TEST(MeshCholesky, SolvesWithPanelsOfEveryWidthAndEveryInstructionSet) {
  const Eigen::SparseMatrix<double> matrix = shifted_laplacian(0.1);
  const FactorPattern pattern = factor_pattern(matrix);
  std::set<int> widths;
  for (const Panel& panel : pattern.panels) widths.insert(panel.width);
  EXPECT_EQ(widths.size(), kMaxPanelWidth);

  const Eigen::MatrixXd wanted = Eigen::MatrixXd::Random(4 * 3, kUnknowns);
  for (const simd::InstructionSet& set : simd::instruction_sets()) {
    const simd::ScopedInstructionSet scope(set);
    const CholeskyKernels kernels = cholesky_kernels();
    std::vector<double> values = panel_values(pattern, matrix);
    ASSERT_TRUE(kernels.factor(pattern, values.data())) << set.name;
    Eigen::MatrixXd sides = wanted * matrix;
    kernels.forward(pattern, values.data(), 3, sides.data());
    kernels.backward(pattern, values.data(), 3, sides.data());
    EXPECT_LT((sides - wanted).norm(), 1e-12) << set.name;
  }
}

TEST(MeshCholesky, RefusesAMatrixThatIsNotPositiveDefinite) {
  const Eigen::SparseMatrix<double> matrix = shifted_laplacian(-0.1);
  const FactorPattern pattern = factor_pattern(matrix);
  EXPECT_FALSE(cholesky_kernels().factor(pattern, panel_values(pattern, matrix).data()));
}

}  // namespace
}  // namespace rigcast::mesh_ik
