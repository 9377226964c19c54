#pragma once

#include <vector>

#include "common/formats/urdf/write/robot.h"
#include "common/formats/writing/job.h"

namespace rigcast::formats::urdf_export {

// The rig's pose that the URDF has when it is loaded, with each joint at the value nearest to 0. A
// free joint is where it is now, since its origin will be put there.
Pose starting_pose(ExportJob& job);

// A rig's joint as URDF's joints, in the rig's own coordinates: its motion is
// before * steps[0] * steps[1] ... * after.
struct JointChain {
  struct Step {
    LinkJoint joint;
    double start = 0;  // Its value in the starting pose.
  };
  Eigen::Isometry3d before = Eigen::Isometry3d::Identity();
  std::vector<Step> steps;  // Never empty. Several have the names JOINT_0, JOINT_1 and so on.
  Eigen::Vector3d scale_after = Eigen::Vector3d::Ones();
};

// `stretch` is that of the joint's frame.
JointChain joint_chain(const SkeletonJoint& joint, const Pose& start,
                       const Eigen::Matrix3d& stretch, ExportJob& job);

}  // namespace rigcast::formats::urdf_export
