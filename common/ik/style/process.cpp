#include "common/ik/style/process.h"

#include <algorithm>
#include <utility>

#include "common/ik/style/algebra.h"

namespace rigcast::style {
namespace {

// Products of anything smaller would be subnormal, which is very slow.
constexpr double kLeastExponent = -60;

}  // namespace

Eigen::MatrixXd Kernel::among(const Eigen::MatrixXd& latents) const {
  return (-falloff / 2 * squared_distances(latents).array()).max(kLeastExponent).exp();
}

Process::Process(const Kernel& kernel, Eigen::MatrixXd latents, const Eigen::MatrixXd& features)
    : kernel_(kernel), latents_(std::move(latents)), mean_(features.rowwise().mean()) {
  Eigen::MatrixXd covariance = kernel.among(latents_);
  covariance.diagonal().array() += kernel.noise;
  inverse_ = inverse_of(covariance);
  const Eigen::MatrixXd centred = features.colwise() - mean_;
  weights_.noalias() = centred * inverse_;
}

void Process::find_variance(const Eigen::VectorXd& latent, Prediction& prediction) const {
  prediction.offsets = latents_.colwise() - latent;
  prediction.likenesses = -kernel_.falloff / 2 * prediction.offsets.colwise().squaredNorm();
  prediction.likenesses = prediction.likenesses.array().max(kLeastExponent).exp();
  prediction.shares.noalias() = inverse_ * prediction.likenesses;
  prediction.variance =
      kernel_.noise + std::max(1 - prediction.likenesses.dot(prediction.shares), 0.0);
}

void Process::find_mean(Prediction& prediction) const {
  prediction.mean = mean_;
  prediction.mean.noalias() += weights_ * prediction.likenesses;
}

void Process::find_slopes(Prediction& prediction) const {
  prediction.likeness_slopes =
      kernel_.falloff * prediction.likenesses.asDiagonal() * prediction.offsets.transpose();
  prediction.mean_slopes.noalias() = weights_ * prediction.likeness_slopes;
  prediction.variance_slope.noalias() =
      -2 * prediction.likeness_slopes.transpose() * prediction.shares;
}

// With d the offset to an active point, the Hessian of its likeness k is k (g^2 d d' - g I).
Eigen::MatrixXd Process::curvature(const Prediction& prediction, const Eigen::VectorXd& by_mean,
                                   double by_variance) const {
  Eigen::VectorXd factors = -2 * by_variance * prediction.shares;
  factors.noalias() += weights_.transpose() * by_mean;
  const Eigen::MatrixXd weighted = factors.asDiagonal() * prediction.likeness_slopes;
  const Eigen::MatrixXd shares = inverse_ * prediction.likeness_slopes;
  Eigen::MatrixXd hessian = kernel_.falloff * prediction.offsets * weighted;
  hessian.noalias() -= 2 * by_variance * prediction.likeness_slopes.transpose() * shares;
  hessian.diagonal().array() -= kernel_.falloff * factors.dot(prediction.likenesses);
  return hessian;
}

}  // namespace rigcast::style
