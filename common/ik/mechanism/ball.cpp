#include "common/ik/mechanism/ball.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rigcast::ik {
namespace {

// Twist has no meaning at a swing of half a turn, so a limited joint keeps this far from it.
constexpr double kWidestSwingRad = std::numbers::pi - 1e-3;

}  // namespace

Ball::Ball(const SkeletonJoint& joint, const JointRange* range)
    : rest_(&joint.rest[channel_slice(joint, Channel::kRotation).offset]),
      twist_axis_(joint.rotation_limits.twist_axis),
      max_swing_rad_(std::min(joint.rotation_limits.swing_rad, kWidestSwingRad)),
      twist_rad_{std::max(joint.rotation_limits.twist_rad.lower, -std::numbers::pi),
                 std::min(joint.rotation_limits.twist_rad.upper, std::numbers::pi)},
      limits_twist_(twist_rad_.lower > -std::numbers::pi || twist_rad_.upper < std::numbers::pi),
      limited_(limits_twist_ || joint.rotation_limits.swing_rad < std::numbers::pi),
      range_(limited_ ? nullptr : range) {
  limited_ = limited_ || range_ != nullptr;
}

void Ball::reset_range() {
  if (range_ != nullptr) range_rad_ = {range_->lower_rad, range_->upper_rad};
}

void Ball::widen_range(const Eigen::Quaterniond& rotation) {
  if (range_ != nullptr) range_rad_.extend(range_->angles_of(rotation));
}

void Ball::centre_on(const Eigen::Quaterniond& rotation, Eigen::Vector3d& lower,
                     Eigen::Vector3d& upper) {
  centre_ = rotation;
  lower.setConstant(-kUnbounded);
  upper.setConstant(kUnbounded);
  if (range_ != nullptr) {
    centre_angles_rad_ = range_->angles_of(rotation);
    lower = (range_rad_.min() - centre_angles_rad_).cwiseMin(0);
    upper = (range_rad_.max() - centre_angles_rad_).cwiseMax(0);
    axes_ = range_->velocities_at(centre_angles_rad_);
  } else if (limited_) {
    centre_swing_and_twist(lower, upper);
  }
  if (max_turn_rad_ >= std::numbers::pi) return;

  const Eigen::Vector3d from_seed = rotation_vector(seed_.conjugate() * rotation);
  const double turned_rad = from_seed.norm();
  const Eigen::Vector3d away =
      turned_rad > 1e-12 ? Eigen::Vector3d(from_seed / turned_rad) : Eigen::Vector3d::UnitX();
  if (!limited_) axes_ << away, away.unitOrthogonal(), away.cross(away.unitOrthogonal());
  const double left_rad = std::max(max_turn_rad_ - turned_rad, 0.0);
  for (int i = 0; i < 3; ++i) {
    lower[i] = std::max(lower[i], -max_turn_rad_);
    upper[i] = std::min(upper[i], max_turn_rad_);
    const double rate = axes_.col(i).dot(away);
    if (rate > 0.1) upper[i] = std::min(upper[i], left_rad / rate);
    if (rate < -0.1) lower[i] = std::max(lower[i], left_rad / rate);
  }
}

void Ball::centre_swing_and_twist(Eigen::Vector3d& lower, Eigen::Vector3d& upper) {
  const Eigen::Quaterniond from_rest = rest_.conjugate() * centre_;
  centre_turn_ = split_swing_twist(from_rest, twist_axis_);
  double& twist_rad = centre_turn_.twist_rad;
  if (limits_twist_) {
    // A limit at half a turn can come back with the other sign.
    const double middle_rad = (twist_rad_.lower + twist_rad_.upper) / 2;
    twist_rad = middle_rad + std::remainder(twist_rad - middle_rad, 2 * std::numbers::pi);
    lower.z() = std::min(twist_rad_.lower - twist_rad, 0.0);
    upper.z() = std::max(twist_rad_.upper - twist_rad, 0.0);
  }

  const double swing_rad = centre_turn_.swing_rad.norm();
  const bool swung = swing_rad > 1e-7;
  outward_ =
      swung ? Eigen::Vector3d(centre_turn_.swing_rad / swing_rad) : twist_axis_.unitOrthogonal();
  lower.head<2>() << -max_swing_rad_ - (swung ? swing_rad : 0), -max_swing_rad_;
  upper.head<2>() << std::max(max_swing_rad_ - swing_rad, 0.0), max_swing_rad_;

  // The derivative of exp(swing) across the swing vector; along it, it is the vector's direction.
  Eigen::Vector3d sideways = twist_axis_.cross(outward_);
  if (swung) {
    sideways =
        (std::sin(swing_rad) * sideways + (1 - std::cos(swing_rad)) * twist_axis_) / swing_rad;
  }
  axes_ << from_rest.conjugate() * outward_, from_rest.conjugate() * sideways, twist_axis_;
}

Eigen::Quaterniond Ball::advance(const Eigen::Vector3d& step) const {
  if (step.isZero(0)) return centre_;
  if (!limited_) {
    return within_cap((centre_ * rotation_from_vector(axes_ * step)).normalized(), centre_);
  }
  if (range_ != nullptr) return within_cap(within_range(centre_angles_rad_ + step), centre_);
  SwingTwist turn = centre_turn_;
  turn.swing_rad += step.x() * outward_ + step.y() * twist_axis_.cross(outward_);
  turn.twist_rad += step.z();
  return within_cap(within_limits(turn), centre_);
}

Eigen::Quaterniond Ball::nearest(const Eigen::Quaterniond& rotation) const {
  return within_cap(limited_ ? within_limits(rotation) : rotation, seed_);
}

Eigen::Quaterniond Ball::draw(Sampler& sampler) const {
  if (!limited_) {
    const double angle_rad = std::min(max_turn_rad_, std::numbers::pi) * sampler.between(0, 1);
    return (seed_ * rotation_from_vector(angle_rad * sampler.direction())).normalized();
  }
  if (range_ != nullptr) {
    Eigen::Vector3d angles_rad;
    for (int i = 0; i < 3; ++i)
      angles_rad[i] = sampler.between(range_rad_.min()[i], range_rad_.max()[i]);
    return within_cap(within_range(angles_rad), seed_);
  }
  const Eigen::Vector3d outward = twist_axis_.cross(sampler.direction()).normalized();
  const double swing_rad = max_swing_rad_ * std::sqrt(sampler.between(0, 1));
  const double twist_rad = sampler.between(twist_rad_.lower, twist_rad_.upper);
  return within_cap(within_limits(SwingTwist{swing_rad * outward, twist_rad}), seed_);
}

Eigen::Quaterniond Ball::within_limits(SwingTwist turn) const {
  turn.swing_rad -= turn.swing_rad.dot(twist_axis_) * twist_axis_;
  const double swing_rad = turn.swing_rad.norm();
  if (swing_rad > max_swing_rad_) turn.swing_rad *= max_swing_rad_ / swing_rad;
  if (limits_twist_) {
    turn.twist_rad = std::clamp(turn.twist_rad, twist_rad_.lower, twist_rad_.upper);
  }
  return (rest_ * join_swing_twist(turn, twist_axis_)).normalized();
}

Eigen::Quaterniond Ball::within_limits(const Eigen::Quaterniond& rotation) const {
  if (range_ != nullptr) return within_range(range_->angles_of(rotation));
  return within_limits(split_swing_twist(rest_.conjugate() * rotation, twist_axis_));
}

Eigen::Quaterniond Ball::within_range(const Eigen::Vector3d& angles_rad) const {
  return range_->rotation_at(angles_rad.cwiseMax(range_rad_.min()).cwiseMin(range_rad_.max()));
}

Eigen::Quaterniond Ball::within_cap(const Eigen::Quaterniond& rotation,
                                    const Eigen::Quaterniond& fallback) const {
  if (max_turn_rad_ >= std::numbers::pi) return rotation;
  const Eigen::Vector3d from_seed = rotation_vector(seed_.conjugate() * rotation);
  if (from_seed.norm() <= max_turn_rad_) return rotation;
  Eigen::Quaterniond trimmed =
      (seed_ * rotation_from_vector(max_turn_rad_ * from_seed.normalized())).normalized();
  if (!limited_) return trimmed;
  // Trimming to the cap may in turn have crossed a limit.
  trimmed = within_limits(trimmed);
  return seed_.angularDistance(trimmed) <= max_turn_rad_ + 1e-12 ? trimmed : fallback;
}

}  // namespace rigcast::ik
