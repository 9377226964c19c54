#include "common/ik/style/learning.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/ik/style/algebra.h"

namespace rigcast::style {
namespace {

// Without these floors the cost has no bottom: a feature that hardly varies takes an endless
// scale, and smooth motion an endless precision.
constexpr double kLeastFeatureVariance = 1e-4;
constexpr double kLeastNoise = 1e-3;
constexpr double kVaries = 1e-6;

Eigen::VectorXd squared_scales(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& centred) {
  return (weights.cwiseProduct(centred).rowwise().mean().array() + kLeastFeatureVariance).inverse();
}

}  // namespace

Learning::Learning(const Eigen::MatrixXd& features) {
  const Eigen::MatrixXd centred = features.colwise() - features.rowwise().mean();
  std::vector<int> rows;
  for (int row = 0; row < centred.rows(); ++row) {
    if (centred.row(row).cwiseAbs().maxCoeff() > kVaries) rows.push_back(row);
  }
  varying_ = centred(rows, Eigen::all);
}

Eigen::VectorXd Learning::pack(const Kernel& kernel, const Eigen::MatrixXd& latents) {
  Eigen::VectorXd parameters(2 + latents.size());
  parameters[0] = std::log(kernel.falloff);
  parameters[1] = std::log(std::max(kernel.noise - kLeastNoise, 1e-3 * kLeastNoise));
  parameters.tail(latents.size()) = latents.reshaped();
  return parameters;
}

Kernel Learning::kernel_in(const Eigen::VectorXd& parameters) {
  return {std::exp(parameters[0]), kLeastNoise + std::exp(parameters[1])};
}

Eigen::MatrixXd Learning::latents_in(const Eigen::VectorXd& parameters) const {
  const Eigen::Index poses = varying_.cols();
  return Eigen::MatrixXd::Map(parameters.data() + 2, (parameters.size() - 2) / poses, poses);
}

// Each parameter acts through K, by which the cost has the slope (D K^-1 - K^-1 Y' W^2 Y K^-1) / 2.
// Since w is at its best, its own change adds nothing.
double Learning::cost(const Eigen::VectorXd& parameters, Eigen::VectorXd& gradient) const {
  const auto features = static_cast<double>(varying_.rows());
  const auto poses = static_cast<double>(varying_.cols());
  const Kernel kernel = kernel_in(parameters);
  const Eigen::MatrixXd latents = latents_in(parameters);
  const Eigen::MatrixXd likenesses = kernel.among(latents);
  Eigen::MatrixXd covariance = likenesses;
  covariance.diagonal().array() += kernel.noise;
  double log_determinant = 0;
  Eigen::MatrixXd slope = inverse_of(covariance, &log_determinant);
  const Eigen::MatrixXd weights = varying_ * slope;
  const Eigen::VectorXd scales_squared = squared_scales(weights, varying_);
  const Eigen::MatrixXd scaled = scales_squared.asDiagonal() * weights;
  slope *= features / 2;
  slope.noalias() -= 0.5 * weights.transpose() * scaled;

  gradient.resize(parameters.size());
  gradient[1] = std::exp(parameters[1]) * (slope.trace() - 1 / kernel.noise);
  slope.array() *= likenesses.array();
  Eigen::MatrixXd by_latents = latents * slope;
  by_latents -= latents * slope.rowwise().sum().asDiagonal();
  by_latents *= 2 * kernel.falloff;
  // Multiplying g by c acts on K as multiplying the points by the root of c does.
  gradient[0] = by_latents.cwiseProduct(latents).sum() / 2 + 1;
  by_latents += latents;
  gradient.tail(latents.size()) = by_latents.reshaped();

  return features / 2 * (log_determinant + poses) + latents.squaredNorm() / 2 +
         std::log(kernel.falloff / kernel.noise) - poses / 2 * scales_squared.array().log().sum();
}

Eigen::VectorXd best_scales(const Process& process, const Eigen::MatrixXd& features) {
  return squared_scales(process.weights(), features.colwise() - process.mean()).cwiseSqrt();
}

}  // namespace rigcast::style
