#include "common/wire/start_pose.h"

#include <utf8cpp/utf8.h>

#include <algorithm>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "rigcast/v1/rig.pb.h"

namespace rigcast::wire {

StartPose start_pose_of(const v1::Rig& rig) {
  return {rig.pose(), {rig.deformations().begin(), rig.deformations().end()}};
}

StartPose start_pose_of(const Skeleton& skeleton, std::span<const double> pose) {
  StartPose start;
  const std::span<const double> rest = skeleton.rest_pose;
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (!std::ranges::equal(pose.subspan(joint.offset, joint.width),
                            rest.subspan(joint.offset, joint.width))) {
      write_joint(joint, pose, start.joints);
    }
  }
  return start;
}

void require_utf8_names(const StartPose& start) {
  const auto check = [](const std::string& name) {
    if (!utf8::is_valid(name.begin(), name.end())) refuse("pose: a name is not UTF-8");
  };
  for (const auto& joint : start.joints) check(joint.first);
  for (const v1::MeshDeformation& deformation : start.deformations) {
    check(deformation.node());
    for (const v1::MeshHandle& handle : deformation.handles()) check(handle.name());
  }
}

Pose read_start_pose(const Skeleton& skeleton, const StartPose& start) {
  Pose pose = skeleton.rest_pose;
  try {
    read_joints(skeleton, start.joints, pose);
  } catch (const Error& error) {
    refuse("pose: {}", error.what());
  }
  clamp_to_limits(skeleton, pose);
  return pose;
}

}  // namespace rigcast::wire
