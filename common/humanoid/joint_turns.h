#pragma once

#include <Eigen/Geometry>
#include <span>

#include "common/humanoid/body/body.h"

// Between the turns of a body's bones and the numbers of its joints.
namespace rigcast::humanoid {

inline bool has_rotation(const SkeletonJoint& joint) {
  return channel_slice(joint, Channel::kRotation).width > 0;
}

// These need a joint that has a rotation.
Eigen::Quaterniond rotation_of(const SkeletonJoint& joint, std::span<const double> pose);
void set_rotation(const SkeletonJoint& joint, const Eigen::Quaterniond& rotation,
                  std::span<double> pose);

// The frame that a joint's motion starts from.
Eigen::Affine3d world_from_joint(const Skeleton& skeleton, const SkeletonJoint& joint,
                                 std::span<const double> pose);

// In the body's reference pose: takes an axis of rotation from a frame that lies so on the stage,
// to the axes that the joint's rotation turns about. It is a rotation even where a scale mirrors.
Eigen::Matrix3d joint_from_frame(const Body& body, const SkeletonJoint& joint,
                                 const Eigen::Quaterniond& stage_from_frame);

// The same turn, about axes that a matrix maps.
inline Eigen::Quaterniond with_axis_mapped(const Eigen::Matrix3d& map, Eigen::Quaterniond turn) {
  turn.vec() = map * Eigen::Vector3d(turn.vec());
  return turn;
}

// A bone's frame in its parent's, in the reference pose.
inline Eigen::Quaterniond reference_turn(const Body& body, const Bone& bone) {
  return body.bones[bone.parent].stage_from_bone.conjugate() * bone.stage_from_bone;
}

// Turns a joint that has a rotation, until a bone that it carries has this frame.
void turn_bone(const Body& body, const SkeletonJoint& joint, const Bone& bone,
               const Eigen::Quaterniond& wanted, std::span<double> pose);

// These two move the root joint, which the body must have. The first takes a vector in the world,
// and the second the place on the stage for the point between the hip joints.
void shift_root(const Body& body, const Eigen::Vector3d& shift, std::span<double> pose);
void move_pelvis(const Body& body, const Eigen::Vector3d& pelvis, std::span<double> pose);

}  // namespace rigcast::humanoid
