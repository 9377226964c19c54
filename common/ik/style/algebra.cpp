#include "common/ik/style/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "common/base/error.h"

namespace rigcast::style {

Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& matrix, double* log_determinant) {
  const Eigen::LLT<Eigen::MatrixXd> factors(matrix);
  if (factors.info() != Eigen::Success) {
    fail(ErrorCode::kDataLoss, "the style's numbers make no model; train it again");
  }
  if (log_determinant != nullptr) {
    *log_determinant = 2 * factors.matrixLLT().diagonal().array().log().sum();
  }
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(matrix.rows(), matrix.cols());
  factors.solveInPlace(inverse);
  return inverse;
}

Spectrum spectrum_of(const Eigen::MatrixXd& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

Eigen::MatrixXd squared_distances(const Eigen::MatrixXd& points) {
  Eigen::MatrixXd distances(points.cols(), points.cols());
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    distances.col(i) = (points.colwise() - points.col(i)).colwise().squaredNorm();
  }
  return distances;
}

}  // namespace rigcast::style
