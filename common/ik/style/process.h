#pragma once

#include <Eigen/Core>

namespace rigcast::style {

// The kernel divided by its signal a, which only scales every variance alike.
struct Kernel {
  double falloff = 1;  // g
  double noise = 0;    // 1 / (a b)

  // Between the columns, without the noise.
  [[nodiscard]] Eigen::MatrixXd among(const Eigen::MatrixXd& latents) const;
};

// What a process says at one latent point x. Reusing one spares its allocations.
struct Prediction {
  Eigen::VectorXd mean;  // f(x)
  double variance = 0;   // s2(x)
  Eigen::MatrixXd mean_slopes;
  Eigen::VectorXd variance_slope;

  Eigen::MatrixXd offsets;     // From x to each active point.
  Eigen::VectorXd likenesses;  // k(x)
  Eigen::VectorXd shares;      // K^-1 k(x)
  Eigen::MatrixXd likeness_slopes;
};

// A Gaussian process from latent points to features, conditioned on an active set:
//   f(x) = mu + Y K^-1 k(x),   s2(x) = 1 + noise - k(x)' K^-1 k(x)
class Process {
 public:
  Process() = default;
  // Each has a column for each active pose.
  Process(const Kernel& kernel, Eigen::MatrixXd latents, const Eigen::MatrixXd& features);

  // The variance alone, then the mean too, then their slopes too; each needs the one before.
  void find_variance(const Eigen::VectorXd& latent, Prediction& prediction) const;
  void find_mean(Prediction& prediction) const;
  void find_slopes(Prediction& prediction) const;

  // The Hessian of by_mean' f(x) + by_variance s2(x). It needs the slopes.
  [[nodiscard]] Eigen::MatrixXd curvature(const Prediction& prediction,
                                          const Eigen::VectorXd& by_mean, double by_variance) const;

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Eigen::VectorXd& mean() const { return mean_; }
  [[nodiscard]] const Eigen::MatrixXd& weights() const { return weights_; }

 private:
  Kernel kernel_;
  Eigen::MatrixXd latents_;
  Eigen::MatrixXd inverse_;  // K^-1
  Eigen::VectorXd mean_;     // mu
  Eigen::MatrixXd weights_;  // Y K^-1
};

}  // namespace rigcast::style
