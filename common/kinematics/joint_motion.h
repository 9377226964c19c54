#pragma once

#include <Eigen/Geometry>
#include <span>

#include "common/kinematics/skeleton.h"

// What one joint does with its numbers. `pose` is always the whole pose.
//
// A *step* is a small change of pose with one entry for each degree of freedom. Angles and
// distances add. A quaternion takes three entries, a rotation vector in the joint's turned frame:
// q <- q * exp(step). A free joint, and a character joint that is a motion root, have three entries
// of translation before those. Scale and morph weights have none.
namespace rigcast {

// The value of a revolute, continuous or prismatic joint, follower or not.
inline double scalar_value(const SkeletonJoint& joint, std::span<const double> pose) {
  return joint.leader_scale * pose[joint.offset] + joint.leader_shift;
}

// joint_from_node.
Eigen::Affine3d joint_motion(const SkeletonJoint& joint, std::span<const double> pose);

// The derivative of joint_motion()'s top three rows by entry `dof_offset + dof` of a step.
Eigen::Matrix<double, 3, 4> joint_motion_derivative(const SkeletonJoint& joint,
                                                    std::span<const double> pose, int dof);

// Moves one joint by its entries of the whole `step`, ignoring limits.
void apply_step(const SkeletonJoint& joint, std::span<const double> step, std::span<double> pose);

}  // namespace rigcast
