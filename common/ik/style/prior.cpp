#include "common/ik/style/prior.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/ik/style/algebra.h"
#include "common/ik/style/examples.h"
#include "common/model/validate.h"

namespace rigcast::style {
namespace {

// Added to the kernel's noise, as shares of its signal. Many active poses bear more smoothing than
// a few, which it would only draw toward their mean.
constexpr double kSmoothingPerPose = 0.0025;
constexpr Range kFinalSmoothing = {0.05, 0.3};
constexpr double kFurtherFirstSmoothing = 0.3;
// Features are far from independent. Counting them all, ln s2 would hold x to the examples.
constexpr double kMostFreedoms = 12;

// The covariance of a pose about f(x) is a mixture of four, each of which alone overfits. These are
// their traces, as shares of the examples' own.
constexpr double kScalesShare = 0.1;
constexpr double kLimbsShare = 0.5;
constexpr double kBodyShare = 0.3;
constexpr double kExamplesShare = 0.15;
// Every feature may stray by this share of the mean variance, even one that never varied.
constexpr double kStrayShare = 0.005;
constexpr double kLeastVariance = 1e-6;
// A wheel that spins on and on must not loosen all the other joints.
constexpr double kMostCountedVariance = 1;

void require_sound(const Style& style) {
  const auto all_finite = [](const std::vector<double>& numbers) {
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
  };
  const auto positive = [](double number) { return number > 0 && std::isfinite(number); };
  std::size_t features = 0;
  bool sound = true;
  for (const StyleJoint& joint : style.joints) {
    features += feature_count(joint.kind, joint.motion_root);
    sound = sound && std::ssize(joint.centre) == centre_size(joint.kind, joint.motion_root) &&
            all_finite(joint.centre);
  }
  const std::size_t examples = features == 0 ? 0 : style.examples.size() / features;
  sound = sound && features <= kMaxFeatures && examples <= kMaxExamples &&
          style.latent_dimensions >= 2 && style.latent_dimensions <= kMaxLatentDimensions &&
          style.active_examples >= kMinPoses &&
          style.active_examples <= static_cast<int>(examples) &&
          style.examples.size() == examples * features && all_finite(style.examples) &&
          style.latents.size() == examples * style.latent_dimensions && all_finite(style.latents) &&
          style.scales.size() == features && std::ranges::all_of(style.scales, positive) &&
          positive(style.signal) && positive(style.falloff) && positive(style.precision);
  if (!sound) fail(ErrorCode::kDataLoss, "the style's numbers do not fit together; train it again");
}

// A limb is a run of styled joints with no branch in it. Gives each feature the first joint of its.
std::vector<int> find_limbs(const Skeleton& skeleton, std::span<const int> joints,
                            std::span<const Coordinate> coordinates) {
  std::vector<int> parents(joints.size(), -1);
  std::vector<int> children(joints.size());
  for (int slot = 0; slot < std::ssize(joints); ++slot) {
    int& parent = parents[slot] = slot - 1;
    const int node = skeleton.joints[joints[slot]].node;
    while (parent >= 0 &&
           skeleton.nodes[skeleton.joints[joints[parent]].node].subtree_end <= node) {
      parent = parents[parent];
    }
    if (parent >= 0) ++children[parent];
  }
  std::vector<int> limbs;
  for (const Coordinate& coordinate : coordinates) {
    auto slot = std::ranges::lower_bound(joints, coordinate.joint) - joints.begin();
    while (parents[slot] >= 0 && children[parents[slot]] == 1) slot = parents[slot];
    limbs.insert(limbs.end(), coordinate.features(), joints[slot]);
  }
  return limbs;
}

Eigen::MatrixXd pose_covariance(const Process& process, const Eigen::MatrixXd& examples,
                                const Eigen::VectorXd& scales, std::span<const int> limbs) {
  const Eigen::MatrixXd centred = examples.colwise() - process.mean();
  const Eigen::MatrixXd plain =
      centred * centred.transpose() / static_cast<double>(examples.cols());
  const double spread = plain.diagonal().cwiseMin(kMostCountedVariance).mean();

  // Y K^-1 Y' is the whole matrix of which the paper's 1 / w^2 is the diagonal.
  const Eigen::MatrixXd body = process.weights() * centred.transpose();
  Eigen::MatrixXd within_limbs = body;
  for (Eigen::Index i = 0; i < body.cols(); ++i) {
    for (Eigen::Index j = 0; j < body.rows(); ++j) {
      if (limbs[i] != limbs[j]) within_limbs(j, i) = 0;
    }
  }
  const Eigen::VectorXd variances = scales.array().square().inverse();
  const auto share = [&](double part, double trace) {
    return trace > 0 ? part * plain.trace() / trace : 0;
  };
  Eigen::MatrixXd covariance = kExamplesShare * plain + share(kBodyShare, body.trace()) * body +
                               share(kLimbsShare, body.trace()) * within_limbs;
  covariance.diagonal() += share(kScalesShare, variances.sum()) * variances;
  covariance.diagonal().array() += kStrayShare * spread + kLeastVariance;
  return covariance;
}

}  // namespace

std::shared_ptr<const Prior> make_prior(const Skeleton& skeleton, const Style& style) {
  return std::make_shared<const Prior>(skeleton, style);
}

// Leaving out the rows of a joint that is gone leaves a Gaussian process of the rest.
Prior::Prior(const Skeleton& skeleton, const Style& style) : rig_(skeleton.rig) {
  require_sound(style);
  const std::vector<int> rows = match_joints(skeleton, style);
  const auto features = static_cast<Eigen::Index>(style.scales.size());
  const int active = style.active_examples;
  examples_ = Eigen::MatrixXd::Map(style.examples.data(), features, active)(rows, Eigen::all);
  latents_ = Eigen::MatrixXd::Map(style.latents.data(), style.latent_dimensions,
                                  std::ssize(style.latents) / style.latent_dimensions);

  const double noise =
      1 / (style.signal * style.precision) +
      std::clamp(kSmoothingPerPose * active, kFinalSmoothing.lower, kFinalSmoothing.upper);
  final_ = {{style.falloff, noise}, latents_.leftCols(active), examples_};
  smoothed_ = {
      {style.falloff, noise + kFurtherFirstSmoothing}, latents_.leftCols(active), examples_};
  const Eigen::VectorXd scales = Eigen::VectorXd::Map(style.scales.data(), features)(rows);
  precision_ = inverse_of(
      pose_covariance(final_, examples_, scales, find_limbs(skeleton, joints_, coordinates_)));
  freedoms_ = std::min(static_cast<double>(rows.size()), kMostFreedoms);
}

// Returns the style's row for each feature that is kept.
std::vector<int> Prior::match_joints(const Skeleton& skeleton, const Style& style) {
  struct Match {
    int joint = 0;
    int first_row = 0;
    const StyleJoint* learned = nullptr;
  };
  std::vector<Match> matches;
  int row = 0;
  for (const StyleJoint& learned : style.joints) {
    const int index = skeleton.joint_index.find(learned.name);
    const SkeletonJoint* joint = index < 0 ? nullptr : &skeleton.joints[index];
    if (joint != nullptr && joint->kind == learned.kind && joint->dofs > 0 &&
        joint->motion_root == learned.motion_root) {
      matches.push_back({index, row, &learned});
    }
    row += feature_count(learned.kind, learned.motion_root);
  }
  std::ranges::sort(matches, {}, &Match::joint);

  std::vector<int> rows;
  for (const Match& match : matches) {
    const std::size_t first = coordinates_.size();
    add_coordinates(skeleton, match.joint, coordinates_);
    load_centre(match.learned->centre, std::span(coordinates_).subspan(first));
    joints_.push_back(match.joint);
    for (row = match.first_row; std::ssize(rows) < feature_count(coordinates_); ++row) {
      rows.push_back(row);
    }
  }
  if (rows.empty()) {
    fail(ErrorCode::kFailedPrecondition,
         "the rig no longer has any joint that the style was trained on; train it again");
  }
  return rows;
}

void Prior::require_latent(std::span<const double> latent) const {
  if (std::ssize(latent) != latent_dimensions()) {
    refuse("the latent point has {} numbers, and one of this style {}", latent.size(),
           latent_dimensions());
  }
  require_finite(latent, "the latent point");
}

double Prior::latent_cost(const Eigen::VectorXd& latent, double variance) const {
  return freedoms_ / 2 * std::log(variance) + latent.squaredNorm() / 2;
}

void Prior::evaluate(Model model, std::span<const double> pose, Fit& fit) const {
  Prediction& prediction = fit.prediction;
  fit.model = model;
  process(model).find_variance(fit.latent, prediction);
  process(model).find_mean(prediction);
  if (fit.shift.size() > 0) prediction.mean += fit.shift;
  fit.features = prediction.mean;
  measure_features(coordinates_, pose, fit.features);
  fit.miss = fit.features - prediction.mean;
  fit.by_features.noalias() = precision_ * fit.miss;
  fit.by_features /= prediction.variance;
  fit.cost = fit.miss.dot(fit.by_features) / 2 + latent_cost(fit.latent, prediction.variance);
}

// The residual is r / s(x). What Gauss-Newton leaves out of the latent block is put back, as far
// as it curves upward: ln s2 has no other part in the Hessian.
void Prior::differentiate(Fit& fit) const {
  Prediction& prediction = fit.prediction;
  process(fit.model).find_slopes(prediction);
  const double variance = prediction.variance;
  const double by_variance = (freedoms_ - fit.miss.dot(fit.by_features)) / (2 * variance);
  fit.by_latent = fit.latent + by_variance * prediction.variance_slope;
  fit.by_latent.noalias() -= prediction.mean_slopes.transpose() * fit.by_features;

  Eigen::MatrixXd slopes = -prediction.mean_slopes;
  slopes.noalias() -= fit.miss * prediction.variance_slope.transpose() / (2 * variance);
  fit.by_features_and_latent.noalias() = precision_ * slopes;
  fit.by_features_and_latent /= variance;
  fit.by_latent_twice.noalias() = slopes.transpose() * fit.by_features_and_latent;

  const Spectrum bend =
      spectrum_of(process(fit.model).curvature(prediction, -fit.by_features, by_variance));
  const Eigen::MatrixXd upward = bend.vectors * bend.values.cwiseMax(0).asDiagonal();
  fit.by_latent_twice.noalias() += upward * bend.vectors.transpose();
  fit.by_latent_twice.diagonal().array() += 1;
}

Eigen::VectorXd Prior::way_to(const Prior& other, Pose pose) const {
  place_features(coordinates_, final_.mean(), pose);
  place_features(other.coordinates_, other.final_.mean(), pose);
  Eigen::VectorXd features = final_.mean();
  measure_features(coordinates_, pose, features);
  return features - final_.mean();
}

void Prior::place_mean(const Eigen::VectorXd& latent, std::span<double> pose) const {
  Prediction prediction;
  final_.find_variance(latent, prediction);
  final_.find_mean(prediction);
  place_features(coordinates_, prediction.mean, pose);
}

}  // namespace rigcast::style
