#pragma once

#include <span>

#include <algorithm>
#include "common/kinematics/skeleton.h"

// Limits, and poses across changes of structure. `pose` is always the whole pose.
namespace rigcast {

inline std::span<const double> numbers_of(const SkeletonJoint& joint, const Pose& pose) {
  return std::span(pose).subspan(joint.offset, joint.width);
}

inline void copy_numbers(const SkeletonJoint& joint, const Pose& from, Pose& to) {
  std::ranges::copy(numbers_of(joint, from), to.begin() + joint.offset);
}

// Angles and distances are judged exactly. Swing and twist get this slack, for they are not stored
// but worked out from a quaternion.
inline constexpr double kRotationLimitSlackRad = 1e-9;

bool within_limits(const SkeletonJoint& joint, std::span<const double> pose);

// Throws, naming the joint, its value and its limits, unless it is within them.
void require_within_limits(const SkeletonJoint& joint, std::span<const double> pose);

// Leaves a joint that is within its limits untouched.
void clamp_to_limits(const SkeletonJoint& joint, std::span<double> pose);
void clamp_to_limits(const Skeleton& skeleton, std::span<double> pose);

// A robot reports its mimic followers too, from encoders of their own.
inline constexpr double kFollowerTolerance = 1e-4;

// Throws unless `value` is, within that tolerance, what its leader gives the follower in `pose`.
void require_agreeing_follower(const Skeleton& skeleton, const SkeletonJoint& follower,
                               double value, std::span<const double> pose);

// A pose for `to`. A joint that `from` has too, by name and layout, keeps its values, within its
// new limits; the others are at rest.
Pose carry_pose(const Skeleton& from, std::span<const double> pose, const Skeleton& to);

}  // namespace rigcast
