#include "common/kinematics/travel.h"

#include <algorithm>
#include <cmath>

namespace rigcast {

Travel travel_between(const SkeletonJoint& joint, std::span<const double> from,
                      std::span<const double> to) {
  Travel travel;
  for_each_change(joint, from, to, [&](bool slides, const Eigen::Vector3d& change) {
    double& largest = slides ? travel.slide : travel.turn_rad;
    largest = std::max(largest, change.norm());
  });
  return travel;
}

void blend_joint(const SkeletonJoint& joint, std::span<const double> from,
                 std::span<const double> to, double share, std::span<double> pose) {
  for (int at = joint.offset; at < joint.offset + joint.width; ++at) {
    pose[at] = std::lerp(from[at], to[at], share);
  }
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  if (rotation.width == 0 || share == 0 || share == 1) return;
  const int at = joint.offset + rotation.offset;
  Eigen::Map<Eigen::Quaterniond> blended(&pose[at]);
  blended = Eigen::Quaterniond(&from[at]).slerp(share, Eigen::Quaterniond(&to[at]));
}

void blend_pose(const Skeleton& skeleton, std::span<const double> from, std::span<const double> to,
                double share, std::span<double> pose) {
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (!std::ranges::equal(from.subspan(joint.offset, joint.width),
                            to.subspan(joint.offset, joint.width))) {
      blend_joint(joint, from, to, share, pose);
    }
  }
}

}  // namespace rigcast
