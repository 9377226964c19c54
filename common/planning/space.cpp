#include "common/planning/space.h"

#include <algorithm>
#include <numbers>

#include "common/ik/solve.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"

namespace rigcast::planning {
namespace {

constexpr double kRadPerSize = 2;
constexpr double kSampleSpacingRad = 0.12;
// The rows of a motion lie this far apart, and on a curved way this far.
constexpr double kRowSpacingRad = 0.06;
constexpr double kCurvedRowSpacingRad = 0.02;
// A curved way whose steps grow by more than this has jumped, as to another assembly of a linkage.
constexpr double kMaxStepGrowth = 4;
constexpr double kMaxRowsPerWay = 20'000;

bool has_rotation_limits(const SkeletonJoint& joint) {
  const RotationLimits& limits = joint.rotation_limits;
  return channel_slice(joint, Channel::kRotation).width > 0 &&
         (limits.swing_rad < std::numbers::pi ||
          limits.twist_rad.upper - limits.twist_rad.lower < kUnbounded);
}

}  // namespace

Space::Space(collision::Checker& checker, std::span<const int> joints, const Pose& start,
             const Pose& goal)
    : checker_(checker),
      prover_(checker),
      skeleton_(checker.scene().skeleton()),
      joints_(joints.begin(), joints.end()),
      from_(start),
      to_(start) {
  for (const int index : joints) {
    add_joint(skeleton_.joints[index], goal);
    is_curved_ = is_curved_ || has_rotation_limits(skeleton_.joints[index]) ||
                 std::ranges::any_of(skeleton_.loops, [&](const SkeletonLoop& loop) {
                   return std::ranges::binary_search(loop.joints, index);
                 });
  }
  for (const Number& number : numbers_) {
    weights_.push_back(number.per_rad * number.per_rad);
    extent_ += weights_.back() * std::pow(number.range.upper - number.range.lower, 2);
  }
  has_rotations_ = !rotations_.empty();
  extent_ = std::sqrt(extent_ +
                      static_cast<double>(rotations_.size()) * std::numbers::pi * std::numbers::pi);
}

// Draws keep within half a turn, or half the rig's size, of the ends.
void Space::add_joint(const SkeletonJoint& joint, const Pose& goal) {
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width > 0) rotations_.push_back(static_cast<int>(numbers_.size()) + rotation.offset);
  for (int i = 0; i < joint.width; ++i) {
    const int at = joint.offset + i;
    const auto [lower, upper] = std::minmax(from_[at], goal[at]);
    Number number{.pose_offset = at, .range = {lower, upper}};
    const bool is_held = rotation.width > 0 && (i >= rotation.offset || joint.dofs == 3);
    const bool slides = rotation.width > 0 || joint.kind == JointKind::kPrismatic ||
                        (joint.kind == JointKind::kPlanar && i < 2);
    if (rotation.width == 0 || i < rotation.offset)
      number.per_rad = slides ? kRadPerSize / skeleton_.size : 1;
    if (!is_held) {
      const Range limits = i < limit_count(joint.kind) ? joint.limits.at(i) : Range{};
      const double reach = slides ? skeleton_.size / 2 : std::numbers::pi;
      const bool is_short = limits.upper - limits.lower <= (slides ? kUnbounded : 2 * reach) &&
                            limits.upper - limits.lower < kUnbounded;
      number.range = is_short ? limits
                              : Range{std::max(lower - reach, limits.lower),
                                      std::min(upper + reach, limits.upper)};
    }
    numbers_.push_back(number);
  }
}

State Space::state_of(const Pose& pose) const {
  State state;
  for (const Number& number : numbers_) state.push_back(pose[number.pose_offset]);
  return state;
}

Pose Space::pose_of(std::span<const double> state) const {
  Pose pose = from_;
  store(state, pose);
  return pose;
}

void Space::store(std::span<const double> state, Pose& pose) const {
  for (std::size_t at = 0; at < numbers_.size(); ++at) pose[numbers_[at].pose_offset] = state[at];
}

double Space::squared_distance_with_rotations(std::span<const double> a,
                                              std::span<const double> b) const {
  double sum = squared_plain_distance(a.data(), b.data());
  for (const int at : rotations_) {
    sum += std::pow(Eigen::Quaterniond(&a[at]).angularDistance(Eigen::Quaterniond(&b[at])), 2);
  }
  return sum;
}

void Space::draw(State& state) {
  state.resize(numbers_.size());
  for (std::size_t at = 0; at < numbers_.size(); ++at) {
    state[at] = std::lerp(numbers_[at].range.lower, numbers_[at].range.upper, draw_share());
  }
  for (const int at : rotations_) {
    Eigen::Vector4d drawn;
    for (double& part : drawn) part = draw_share() - 0.5;
    Eigen::Vector4d::Map(&state[at]) = drawn.normalized();
  }
}

void Space::blend(std::span<const double> from, std::span<const double> to, double share,
                  State& state) const {
  state.resize(numbers_.size());
  for (std::size_t at = 0; at < state.size(); ++at) {
    // Rounding must not carry a joint past an end that lies on its limit.
    state[at] = share == 1 ? to[at]
                           : std::clamp(from[at] + share * (to[at] - from[at]),
                                        std::min(from[at], to[at]), std::max(from[at], to[at]));
  }
  if (share == 0 || share == 1) return;
  for (const int at : rotations_) {
    Eigen::Map<Eigen::Quaterniond> blended(&state[at]);
    blended = Eigen::Quaterniond(&from[at]).slerp(share, Eigen::Quaterniond(&to[at]));
  }
}

bool Space::project(State& state) {
  if (!is_curved_) return true;
  store(state, to_);
  for (const int joint : joints_) clamp_to_limits(skeleton_.joints[joint], to_);
  Pose closed = to_;
  if (!ik::close_loops(skeleton_, to_, {}, closed).empty()) return false;
  state = state_of(closed);
  return true;
}

bool Space::is_free(std::span<const double> state) {
  store(state, to_);
  return !checker_.collides(to_);
}

bool Space::seems_free(std::span<const double> from, std::span<const double> to) {
  constexpr int kMostParts = 256;
  // A curved way does not pass through the blends.
  if (is_curved_) return true;
  const double length = distance(from, to);
  for (int parts = 2; parts <= kMostParts && 2 * length > kSampleSpacingRad * parts; parts *= 2) {
    for (int part = 1; part < parts; part += 2) {
      blend(from, to, static_cast<double>(part) / parts, sample_);
      if (!is_free(sample_)) return false;
    }
  }
  return true;
}

bool Space::is_straight_way_free(std::span<const double> from, std::span<const double> to) {
  store(from, from_);
  store(to, to_);
  return !prover_.check(from_, to_);
}

bool Space::is_way_free(std::span<const double> from, std::span<const double> to) {
  if (!is_curved_) return is_straight_way_free(from, to);
  State last(from.begin(), from.end());
  return follow(from, to, [&](const State& next) {
    const bool free = is_straight_way_free(last, next);
    last = next;
    return free;
  });
}

bool Space::follow(std::span<const double> from, std::span<const double> to,
                   const std::function<bool(const State&)>& visit) {
  const double length = distance(from, to);
  const double spacing = is_curved_ ? kCurvedRowSpacingRad : kRowSpacingRad;
  // Two steps at least, so that even a short motion starts and stops.
  const int steps = static_cast<int>(std::clamp(std::ceil(length / spacing), 2.0, kMaxRowsPerWay));
  State last(from.begin(), from.end());
  State next;
  for (int step = 1; step <= steps; ++step) {
    blend(from, to, static_cast<double>(step) / steps, next);
    if (is_curved_ && ((step < steps && !project(next)) ||
                       distance(last, next) > kMaxStepGrowth * std::max(spacing, length / steps))) {
      return false;
    }
    if (!visit(next)) return false;
    last = next;
  }
  return true;
}

}  // namespace rigcast::planning
