#pragma once

#include <Eigen/Core>

#include "common/ik/style/process.h"

namespace rigcast::style {

// What training minimises, for the N active poses and the D features that vary:
//   D/2 ln|K| + 1/2 sum_k w_k^2 Y_k' K^-1 Y_k + 1/2 sum_i |x_i|^2 + ln(a b g) - N sum_k ln w_k
//
// Multiplying a by c, and dividing b and each w^2 by c, changes nothing, so a is 1. The best w has
// the closed form w_k^2 = N / (Y_k' K^-1 Y_k), which is put in. What is left to search is a vector
// of parameters: ln g, the logarithm of the noise 1/b above its floor, and the latent points.
class Learning {
 public:
  // A column for each active pose.
  explicit Learning(const Eigen::MatrixXd& features);

  static Eigen::VectorXd pack(const Kernel& kernel, const Eigen::MatrixXd& latents);
  static Kernel kernel_in(const Eigen::VectorXd& parameters);
  [[nodiscard]] Eigen::MatrixXd latents_in(const Eigen::VectorXd& parameters) const;

  double cost(const Eigen::VectorXd& parameters, Eigen::VectorXd& gradient) const;

 private:
  Eigen::MatrixXd varying_;  // Y: a row for each feature that varies, less its mean.
};

// The best w for every feature, given the process of those same features.
Eigen::VectorXd best_scales(const Process& process, const Eigen::MatrixXd& features);

}  // namespace rigcast::style
