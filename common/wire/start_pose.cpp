#include "wire/start_pose.h"

#include <algorithm>

#include "kinematics/pose.h"
#include "model/error.h"
#include "rigcast/v1/rig.pb.h"
#include "wire/pose.h"

namespace rigcast::wire {

std::string start_pose_of(const v1::Rig& rig) {
  v1::Rig message;
  *message.mutable_pose() = rig.pose();
  *message.mutable_deformations() = rig.deformations();
  return message.SerializeAsString();
}

std::string encode_start_pose(const Skeleton& skeleton, std::span<const double> pose) {
  v1::Rig message;
  const std::span<const double> rest = skeleton.rest_pose;
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (!std::ranges::equal(pose.subspan(joint.offset, joint.width),
                            rest.subspan(joint.offset, joint.width))) {
      write_joint(joint, pose, *message.mutable_pose());
    }
  }
  return message.SerializeAsString();
}

Pose decode_start_pose(const Skeleton& skeleton, const std::string& start_pose) {
  v1::Rig message;
  if (!message.ParseFromString(start_pose)) refuse("pose: a joint's name is not UTF-8");
  Pose pose = skeleton.rest_pose;
  try {
    read_joints(skeleton, message.pose(), pose);
  } catch (const Error& error) {
    refuse("pose: {}", error.what());
  }
  clamp_to_limits(skeleton, pose);
  return pose;
}

}  // namespace rigcast::wire
