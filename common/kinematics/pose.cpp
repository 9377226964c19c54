#include "common/kinematics/pose.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/kinematics/joint_motion.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

bool limits_rotation(const SkeletonJoint& joint) {
  const RotationLimits& limits = joint.rotation_limits;
  return (limits.swing_rad < std::numbers::pi || limits.twist_rad.lower > -std::numbers::pi ||
          limits.twist_rad.upper < std::numbers::pi) &&
         channel_slice(joint, Channel::kRotation).width > 0;
}

SwingTwist turn_from_rest(const SkeletonJoint& joint, std::span<const double> pose) {
  const int at = channel_slice(joint, Channel::kRotation).offset;
  const Eigen::Quaterniond rest(&joint.rest[at]);
  return split_swing_twist(rest.conjugate() * Eigen::Quaterniond(&pose[joint.offset + at]),
                           joint.rotation_limits.twist_axis);
}

// How far apart two angles are, the short way round.
double arc_rad(double a_rad, double b_rad) {
  return std::abs(std::remainder(a_rad - b_rad, 2 * std::numbers::pi));
}

double nearest_twist_rad(double twist_rad, const Range& range) {
  const double lower = std::max(range.lower, -std::numbers::pi);
  const double upper = std::min(range.upper, std::numbers::pi);
  if (twist_rad >= lower && twist_rad <= upper) return twist_rad;
  return arc_rad(twist_rad, lower) < arc_rad(twist_rad, upper) ? lower : upper;
}

bool swing_fits(const SwingTwist& turn, const RotationLimits& limits) {
  return turn.swing_rad.norm() <= limits.swing_rad + kRotationLimitSlackRad;
}

bool twist_fits(const SwingTwist& turn, const RotationLimits& limits) {
  return arc_rad(turn.twist_rad, nearest_twist_rad(turn.twist_rad, limits.twist_rad)) <=
         kRotationLimitSlackRad;
}

// The first of the joint's angles and distances that is beyond its limits, or -1.
int first_value_outside(const SkeletonJoint& joint, std::span<const double> pose) {
  for (int i = 0; i < std::min(joint.width, limit_count(joint.kind)); ++i) {
    const double value = pose[joint.offset + i];
    if (!(value >= joint.limits.at(i).lower && value <= joint.limits.at(i).upper)) return i;
  }
  return -1;
}

bool same_meaning(JointKind a, JointKind b) {
  const auto is_angle = [](JointKind kind) {
    return kind == JointKind::kRevolute || kind == JointKind::kContinuous;
  };
  return a == b || (is_angle(a) && is_angle(b));
}

}  // namespace

bool within_limits(const SkeletonJoint& joint, std::span<const double> pose) {
  if (!limits_rotation(joint)) return first_value_outside(joint, pose) < 0;
  const SwingTwist turn = turn_from_rest(joint, pose);
  return swing_fits(turn, joint.rotation_limits) && twist_fits(turn, joint.rotation_limits);
}

void require_within_limits(const SkeletonJoint& joint, std::span<const double> pose) {
  if (within_limits(joint, pose)) return;
  if (const int i = first_value_outside(joint, pose); i >= 0) {
    refuse("joint '{}': {} is outside its limits, {} to {}", joint.name, pose[joint.offset + i],
           joint.limits.at(i).lower, joint.limits.at(i).upper);
  }
  const RotationLimits& limits = joint.rotation_limits;
  const SwingTwist turn = turn_from_rest(joint, pose);
  if (!swing_fits(turn, limits)) {
    refuse("joint '{}': a swing of {:.6g} rad is outside its limits, 0 to {}", joint.name,
           turn.swing_rad.norm(), limits.swing_rad);
  }
  refuse("joint '{}': a twist of {:.6g} rad is outside its limits, {} to {}", joint.name,
         turn.twist_rad, limits.twist_rad.lower, limits.twist_rad.upper);
}

void clamp_to_limits(const SkeletonJoint& joint, std::span<double> pose) {
  for (int i = 0; i < std::min(joint.width, limit_count(joint.kind)); ++i) {
    double& value = pose[joint.offset + i];
    value = std::clamp(value, joint.limits.at(i).lower, joint.limits.at(i).upper);
  }
  if (!limits_rotation(joint) || within_limits(joint, pose)) return;

  const RotationLimits& limits = joint.rotation_limits;
  SwingTwist turn = turn_from_rest(joint, pose);
  if (!swing_fits(turn, limits)) turn.swing_rad *= limits.swing_rad / turn.swing_rad.norm();
  turn.twist_rad = nearest_twist_rad(turn.twist_rad, limits.twist_rad);
  const int at = channel_slice(joint, Channel::kRotation).offset;
  Eigen::Map<Eigen::Quaterniond> rotation(&pose[joint.offset + at]);
  rotation = Eigen::Quaterniond(&joint.rest[at]) * join_swing_twist(turn, limits.twist_axis);
  rotation.normalize();
}

void clamp_to_limits(const Skeleton& skeleton, std::span<double> pose) {
  for (const SkeletonJoint& joint : skeleton.joints) clamp_to_limits(joint, pose);
}

void require_agreeing_follower(const Skeleton& skeleton, const SkeletonJoint& follower,
                               double value, std::span<const double> pose) {
  const double expected = scalar_value(follower, pose);
  if (std::abs(value - expected) <= kFollowerTolerance) return;
  refuse("joint '{}' is a mimic; set '{}' instead{}", follower.name,
         skeleton.joints[follower.leader].name,
         std::isnan(expected)
             ? ""
             : fmt::format(", which now makes it {:.6g}, not {:.6g}", expected, value));
}

Pose carry_pose(const Skeleton& from, std::span<const double> pose, const Skeleton& to) {
  Pose carried = to.rest_pose;
  for (const SkeletonJoint& joint : to.joints) {
    const int index = from.joint_index.find(joint.name);
    if (joint.width == 0 || index < 0) continue;
    const SkeletonJoint& before = from.joints[index];
    if (!same_meaning(before.kind, joint.kind)) continue;
    if (is_scalar(joint.kind)) {
      carried[joint.offset] = scalar_value(before, pose);
    } else {
      std::copy_n(&pose[before.offset], std::min(before.width, joint.width),
                  &carried[joint.offset]);
    }
    clamp_to_limits(joint, carried);
  }
  return carried;
}

}  // namespace rigcast
