#pragma once

#include <span>

#include "common/kinematics/skeleton.h"
#include "common/model/rotation.h"

// A joint's way from one whole pose to another.
namespace rigcast {

// Calls visit(slides, change) for each angle, distance and rotation of a joint. The change of a
// rotation is a rotation vector, and that of a single number lies along x.
template <class Visit>
void for_each_change(const SkeletonJoint& joint, std::span<const double> from,
                     std::span<const double> to, Visit visit) {
  if (joint.width == 0) return;
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  const bool has_rotation = rotation.width > 0;
  for (int i = 0; i < (has_rotation ? rotation.offset : joint.width); ++i) {
    const bool slides = has_rotation || joint.kind == JointKind::kPrismatic ||
                        (joint.kind == JointKind::kPlanar && i < 2);
    visit(slides, Eigen::Vector3d(to[joint.offset + i] - from[joint.offset + i], 0, 0));
  }
  if (!has_rotation) return;
  const int at = joint.offset + rotation.offset;
  visit(false,
        rotation_vector(Eigen::Quaterniond(&to[at]) * Eigen::Quaterniond(&from[at]).conjugate()));
}

// As speed limits count it: the largest turn of any angle or rotation, and of any distance.
struct Travel {
  double turn_rad = 0;
  double slide = 0;
};
Travel travel_between(const SkeletonJoint& joint, std::span<const double> from,
                      std::span<const double> to);

// Puts the joint `share` of the way along. At 0 and 1 its numbers are exactly those of the ends.
void blend_joint(const SkeletonJoint& joint, std::span<const double> from,
                 std::span<const double> to, double share, std::span<double> pose);
// The same for every joint that differs. `pose` must hold the others already.
void blend_pose(const Skeleton& skeleton, std::span<const double> from, std::span<const double> to,
                double share, std::span<double> pose);

}  // namespace rigcast
