#include "common/ik/style/latent_map.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/ik/style/algebra.h"
#include "common/ik/style/prior.h"
#include "common/kinematics/pose.h"
#include "common/model/validate.h"

namespace rigcast::style {
namespace {

// The share of the map's side that the examples span.
constexpr double kFilledShare = 0.8;
// Examples nearer than about this, on the map, have an equal say in what it does not show.
constexpr double kBlur = 0.02;

// The plane of the examples' two principal axes. Each point of it is lifted into the other
// dimensions as the examples near it are.
class Chart {
 public:
  explicit Chart(const Prior& prior) : origin_(prior.latents().rowwise().mean()) {
    const Eigen::MatrixXd centred = prior.latents().colwise() - origin_;
    axes_ = spectrum_of(centred * centred.transpose()).vectors.leftCols(2);
    points_ = axes_.transpose() * centred;
    heights_ = centred - axes_ * points_;
    const Eigen::Vector2d least = points_.rowwise().minCoeff();
    const Eigen::Vector2d most = points_.rowwise().maxCoeff();
    side_ = std::max((most - least).maxCoeff(), 1e-9) / kFilledShare;
    const Eigen::VectorXd corner = (least + most).array() / 2 - side_ / 2;
    origin_ += axes_ * corner;
    points_ = (points_.colwise() - corner) / side_;
  }

  [[nodiscard]] const Eigen::MatrixXd& points() const { return points_; }

  [[nodiscard]] Eigen::VectorXd lift(const Eigen::VectorXd& point) const {
    Eigen::VectorXd shares = (points_.colwise() - point).colwise().squaredNorm();
    shares = (shares.array() + kBlur * kBlur).cube().inverse();
    shares /= shares.sum();
    Eigen::VectorXd latent = origin_;
    latent.noalias() += side_ * axes_ * point;
    latent.noalias() += heights_ * shares;
    return latent;
  }

  [[nodiscard]] Eigen::VectorXd project(const Eigen::VectorXd& latent) const {
    const Eigen::VectorXd offset = (latent - origin_) / side_;
    return axes_.transpose() * offset;
  }

 private:
  Eigen::VectorXd origin_;  // The latent point in the plane at the map's (0, 0).
  Eigen::MatrixXd axes_;
  double side_ = 1;
  Eigen::MatrixXd points_;
  Eigen::MatrixXd heights_;
};

Eigen::VectorXd checked_latent(const Prior& prior, std::span<const double> latent) {
  prior.require_latent(latent);
  return Eigen::VectorXd::Map(latent.data(), std::ssize(latent));
}

}  // namespace

LatentMap draw_map(const Prior& prior, int resolution) {
  if (resolution < 2 || resolution > kMaxMapResolution) {
    refuse("the map's resolution is {}; it must be from 2 to {}", resolution, kMaxMapResolution);
  }
  const Chart chart(prior);
  Prediction prediction;
  Eigen::VectorXd costs(resolution * resolution);
  for (int row = 0; row < resolution; ++row) {
    for (int column = 0; column < resolution; ++column) {
      const Eigen::VectorXd latent =
          chart.lift(Eigen::Vector2d(column + 0.5, row + 0.5) / resolution);
      prior.process().find_variance(latent, prediction);
      costs[row * resolution + column] = prior.latent_cost(latent, prediction.variance);
    }
  }
  LatentMap map{resolution};
  const double worst = costs.maxCoeff();
  const double range = std::max(worst - costs.minCoeff(), 1e-12);
  for (const double cost : costs)
    map.likelihood.push_back(static_cast<float>((worst - cost) / range));
  for (const auto& point : chart.points().colwise()) map.examples.emplace_back(point[0], point[1]);
  return map;
}

std::vector<double> latent_at(const Prior& prior, const Eigen::Vector2d& map_point) {
  require_finite({map_point.data(), 2}, "the map point");
  const Eigen::VectorXd latent = Chart(prior).lift(map_point.cwiseMax(0).cwiseMin(1));
  return {latent.begin(), latent.end()};
}

Eigen::Vector2d map_point_of(const Prior& prior, std::span<const double> latent) {
  return Chart(prior).project(checked_latent(prior, latent));
}

std::span<const int> styled_joints(const Prior& prior) { return prior.joints(); }

void pose_at(const Skeleton& skeleton, const Prior& prior, std::span<const double> latent,
             std::span<double> pose) {
  prior.place_mean(checked_latent(prior, latent), pose);
  for (const int joint : prior.joints()) clamp_to_limits(skeleton.joints[joint], pose);
}

}  // namespace rigcast::style
