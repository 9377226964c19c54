#include "common/humanoid/body/body.h"

#include <algorithm>
#include <numbers>

namespace rigcast::humanoid {

int Body::find(Part part, Side side, int segment) const {
  const auto found = std::ranges::find_if(bones, [&](const Bone& one) {
    return one.part == part && one.segment == segment && (!is_paired(part) || one.side == side);
  });
  if (found != bones.end()) return static_cast<int>(found - bones.begin());
  return part == Part::kChest ? 0 : -1;
}

std::vector<int> Body::segments(Part part, Side side) const {
  std::vector<int> found;
  for (int index = 0; index < std::ssize(bones); ++index) {
    if (bones[index].part == part && bones[index].side == side) found.push_back(index);
  }
  return found;
}

const SkeletonJoint* Body::free_joint(const Bone& bone) const {
  if (bone.joints.size() != 1) return nullptr;
  const SkeletonJoint& joint = skeleton->joints[bone.joints.front()];
  const RotationLimits& limits = joint.rotation_limits;
  const bool is_free =
      channel_slice(joint, Channel::kRotation).width > 0 && limits.swing_rad >= std::numbers::pi &&
      limits.twist_rad.lower <= -std::numbers::pi && limits.twist_rad.upper >= std::numbers::pi;
  return is_free ? &joint : nullptr;
}

Eigen::Vector3d along_limb(Part part, Side side) {
  if (part >= Part::kThigh) return -Eigen::Vector3d::UnitZ();
  return {0, side == Side::kLeft ? 1.0 : -1.0, 0};
}

Eigen::Vector3d bending_axis(Part part, Side side) {
  if (part >= Part::kThigh) return Eigen::Vector3d::UnitY();
  return {0, 0, side == Side::kLeft ? -1.0 : 1.0};
}

}  // namespace rigcast::humanoid
