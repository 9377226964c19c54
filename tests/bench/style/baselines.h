#pragma once

#include <Eigen/Core>
#include <vector>

#include "common/ik/style/features.h"
#include "tests/bench/style/capture.h"

// Ways to guess a pose from its goals without a style. Each is handed the true hips.
namespace rigcast::bench {

Pose solve_from_rest(const Capture& capture, const Pose& truth);

// The training pose whose head, hands and feet are nearest to the goals.
Pose nearest_pose(const Capture& capture, const style::Sequence& training, const Pose& truth);
Pose solve_from(const Capture& capture, const Pose& start, const Pose& truth);

// The mean and covariance of a style's features, over every training pose.
class GaussianPrior {
 public:
  // Only the joints and centres of `style` are used.
  GaussianPrior(const Capture& capture, const style::Style& style, const style::Sequence& training);

  // The likeliest pose that meets the goals, with `ridge` added to each variance.
  [[nodiscard]] Pose solve(const Pose& start, const Pose& truth, double ridge) const;

 private:
  [[nodiscard]] Eigen::VectorXd misses(const ik::Problem& problem, const Pose& pose) const;
  [[nodiscard]] Pose pose_with(const Eigen::VectorXd& features, const Pose& truth) const;

  const Capture& capture_;
  std::vector<style::Coordinate> coordinates_;
  Eigen::VectorXd mean_;
  Eigen::MatrixXd covariance_;
};

}  // namespace rigcast::bench
