#pragma once

#include <span>

#include "kinematics/skeleton.h"

// Limits, and poses across changes of structure. `pose` is always the whole pose.
namespace rigcast {

// Angles and distances are judged exactly. Swing and twist get this slack, for they are not stored
// but worked out from a quaternion.
inline constexpr double kRotationLimitSlackRad = 1e-9;

bool within_limits(const SkeletonJoint& joint, std::span<const double> pose);

// Throws, naming the joint, its value and its limits, unless it is within them.
void require_within_limits(const SkeletonJoint& joint, std::span<const double> pose);

// Leaves a joint that is within its limits untouched.
void clamp_to_limits(const SkeletonJoint& joint, std::span<double> pose);
void clamp_to_limits(const Skeleton& skeleton, std::span<double> pose);

// A pose for `to`. A joint that `from` has too, by name and layout, keeps its values, within its
// new limits; the others are at rest.
Pose carry_pose(const Skeleton& from, std::span<const double> pose, const Skeleton& to);

}  // namespace rigcast
