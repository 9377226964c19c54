#include "common/humanoid/joint_turns.h"

#include <algorithm>

#include "common/humanoid/body_pose.h"
#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

// An axis of rotation is not reversed by a mirror as a direction is.
Eigen::Matrix3d for_axes(const Eigen::Matrix3d& orthogonal) {
  return orthogonal.determinant() < 0 ? Eigen::Matrix3d(-orthogonal) : orthogonal;
}

}  // namespace

Eigen::Quaterniond rotation_of(const SkeletonJoint& joint, std::span<const double> pose) {
  return Eigen::Quaterniond(&pose[joint.offset + channel_slice(joint, Channel::kRotation).offset]);
}

void set_rotation(const SkeletonJoint& joint, const Eigen::Quaterniond& rotation,
                  std::span<double> pose) {
  Eigen::Vector4d::Map(&pose[joint.offset + channel_slice(joint, Channel::kRotation).offset]) =
      rotation.normalized().coeffs();
}

Eigen::Affine3d world_from_joint(const Skeleton& skeleton, const SkeletonJoint& joint,
                                 std::span<const double> pose) {
  return world_from_node(skeleton, pose, skeleton.nodes[joint.node].parent) *
         skeleton.parent_from_joint[joint.node];
}

Eigen::Matrix3d joint_from_frame(const Body& body, const SkeletonJoint& joint,
                                 const Eigen::Quaterniond& stage_from_frame) {
  const Pose& pose = body.reference_pose;
  // A character joint's own scale comes after its rotation.
  const Eigen::Matrix3d world_from_turned =
      has_rotation(joint)
          ? Eigen::Matrix3d(world_from_joint(*body.skeleton, joint, pose).linear() *
                            rotation_of(joint, pose))
          : Eigen::Matrix3d(world_from_node(*body.skeleton, pose, joint.node).linear());
  return for_axes(orthogonal_part(world_from_turned)).transpose() * body.world_from_stage *
         stage_from_frame;
}

void turn_bone(const Body& body, const SkeletonJoint& joint, const Bone& bone,
               const Eigen::Quaterniond& wanted, std::span<double> pose) {
  const Skeleton& skeleton = *body.skeleton;
  const Eigen::Quaterniond turn =
      wanted *
      stage_from_bone(body, bone, world_from_node(skeleton, pose, bone.carrier)).conjugate();
  const Eigen::Matrix3d joint_from_stage =
      for_axes(orthogonal_part(world_from_joint(skeleton, joint, pose).linear())).transpose() *
      body.world_from_stage;
  if (joint_from_stage.allFinite())
    set_rotation(joint, with_axis_mapped(joint_from_stage, turn) * rotation_of(joint, pose), pose);
}

void shift_root(const Body& body, const Eigen::Vector3d& shift, std::span<double> pose) {
  const SkeletonJoint& root = body.skeleton->joints[body.root_joint];
  Eigen::Vector3d::Map(&pose[root.offset + channel_slice(root, Channel::kTranslation).offset]) +=
      world_from_joint(*body.skeleton, root, pose).linear().inverse() * shift;
}

void move_pelvis(const Body& body, const Eigen::Vector3d& pelvis, std::span<double> pose) {
  const Skeleton& skeleton = *body.skeleton;
  // The hip joints are taken where the hips hold them in the reference pose. A robot's move with
  // its motors.
  const Bone& hips = body.bones.front();
  const Eigen::Vector3d reference =
      (body.bone(Part::kThigh, Side::kLeft).place + body.bone(Part::kThigh, Side::kRight).place) /
      2;
  const Eigen::Vector3d now = world_from_node(skeleton, pose, hips.node) *
                              (world_from_node(skeleton, body.reference_pose, hips.node).inverse() *
                               (body.world_from_stage * reference));
  shift_root(body, body.world_from_stage * pelvis - now, pose);
}

}  // namespace rigcast::humanoid
