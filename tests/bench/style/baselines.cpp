#include "tests/bench/style/baselines.h"

#include <algorithm>

#include "common/ik/solve.h"
#include "common/ik/style/algebra.h"
#include "common/kinematics/fk.h"

namespace rigcast::bench {
namespace {

// The hips come first, and give two features.
constexpr int kTilts = 2;
constexpr int kGaussianSteps = 40;
constexpr double kLongestGaussianStepRad = 0.3;
constexpr double kGaussianStepShare = 0.5;
constexpr double kGaussianSettledRad = 1e-4;
constexpr double kDifferenceRad = 1e-6;

Eigen::VectorXd goal_misses(const Skeleton& skeleton, const ik::Problem& problem,
                            const Pose& pose) {
  std::vector<Eigen::Affine3d> world_from_nodes;
  forward_kinematics(skeleton, pose, world_from_nodes);
  Eigen::VectorXd misses(3 * problem.goals.size());
  for (int index = 0; index < std::ssize(problem.goals); ++index) {
    const ik::Goal& goal = problem.goals[index];
    misses.segment<3>(3 * index) =
        world_from_nodes[goal.node].translation() - *std::get<ik::PoseGoal>(goal.kind).position;
  }
  return misses;
}

}  // namespace

Pose solve_from_rest(const Capture& capture, const Pose& truth) {
  return solve_from(capture, capture.skeleton.rest_pose, truth);
}

Pose nearest_pose(const Capture& capture, const style::Sequence& training, const Pose& truth) {
  const ik::Problem problem = capture.limb_goals(truth);
  std::vector<double> costs;
  costs.reserve(training.size());
  for (const Pose& pose : training) {
    costs.push_back(
        goal_misses(capture.skeleton, problem, capture.with_hips_of(truth, pose)).norm());
  }
  return training[std::ranges::min_element(costs) - costs.begin()];
}

Pose solve_from(const Capture& capture, const Pose& start, const Pose& truth) {
  return ik::solve(capture.skeleton, capture.limb_goals(truth), capture.with_hips_of(truth, start))
      .pose;
}

GaussianPrior::GaussianPrior(const Capture& capture, const style::Style& style,
                             const style::Sequence& training)
    : capture_(capture) {
  for (const style::StyleJoint& joint : style.joints) {
    style::add_coordinates(capture.skeleton, capture.skeleton.joint_index.at(joint.name),
                           coordinates_);
    style::load_centre(joint.centre, std::span(coordinates_).last(1));
  }
  Eigen::VectorXd features = Eigen::VectorXd::Zero(style::feature_count(coordinates_));
  Eigen::MatrixXd all(features.size(), training.size());
  for (int index = 0; index < all.cols(); ++index) {
    style::measure_features(coordinates_, training[index], features);
    all.col(index) = features;
  }
  mean_ = all.rowwise().mean();
  all.colwise() -= mean_;
  covariance_ = all * all.transpose() / static_cast<double>(all.cols() - 1);
}

// Conditions the Gaussian on the tilt and the linearised goals, until the pose comes to rest.
Pose GaussianPrior::solve(const Pose& start, const Pose& truth, double ridge) const {
  const ik::Problem problem = capture_.limb_goals(truth);
  Eigen::MatrixXd covariance = covariance_;
  covariance.diagonal().array() += ridge;
  Eigen::VectorXd features = mean_;
  style::measure_features(coordinates_, capture_.with_hips_of(truth, start), features);

  for (int count = 0; count < kGaussianSteps; ++count) {
    const Eigen::VectorXd now = misses(problem, pose_with(features, truth));
    Eigen::MatrixXd jacobian = Eigen::MatrixXd::Identity(kTilts + now.size(), features.size());
    jacobian.bottomRows(now.size()).setZero();
    Pose pose = pose_with(features, truth);
    for (const style::Coordinate& coordinate : std::span(coordinates_).subspan(1)) {
      for (int i = coordinate.feature; i < coordinate.feature + coordinate.features(); ++i) {
        features[i] += kDifferenceRad;
        style::place_features({&coordinate, 1}, features, pose);
        jacobian.col(i).tail(now.size()) = (misses(problem, pose) - now) / kDifferenceRad;
        features[i] -= kDifferenceRad;
      }
      style::place_features({&coordinate, 1}, features, pose);
    }
    Eigen::VectorXd step = mean_ - features;
    Eigen::VectorXd left = jacobian * step;
    left.tail(now.size()) += now;
    const Eigen::MatrixXd gain = covariance * jacobian.transpose();
    Eigen::MatrixXd gram = jacobian * gain;
    gram.diagonal().tail(now.size()).array() += 1e-3 * now.squaredNorm() + 1e-9;
    const Eigen::VectorXd duals = style::inverse_of(gram) * left;
    step -= gain * duals;
    const double longest_rad = step.cwiseAbs().maxCoeff();
    if (longest_rad < kGaussianSettledRad) break;
    features += std::min(kGaussianStepShare, kLongestGaussianStepRad / longest_rad) * step;
  }
  return solve_from(capture_, pose_with(features, truth), truth);
}

Eigen::VectorXd GaussianPrior::misses(const ik::Problem& problem, const Pose& pose) const {
  return goal_misses(capture_.skeleton, problem, pose);
}

Pose GaussianPrior::pose_with(const Eigen::VectorXd& features, const Pose& truth) const {
  Pose pose = capture_.with_hips_of(truth, capture_.skeleton.rest_pose);
  style::place_features(std::span(coordinates_).subspan(1), features, pose);
  return pose;
}

}  // namespace rigcast::bench
