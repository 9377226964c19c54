#pragma once

#include <Eigen/Core>

// The dense decompositions that styles need, compiled once.
namespace rigcast::style {

// Of a symmetric positive definite matrix. Throws kDataLoss for any other.
Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& matrix, double* log_determinant = nullptr);

struct Spectrum {
  Eigen::VectorXd values;  // Largest first.
  Eigen::MatrixXd vectors;
};

// Of a symmetric matrix.
Spectrum spectrum_of(const Eigen::MatrixXd& matrix);

// Between the columns.
Eigen::MatrixXd squared_distances(const Eigen::MatrixXd& points);

}  // namespace rigcast::style
