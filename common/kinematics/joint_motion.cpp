#include "common/kinematics/joint_motion.h"

#include "common/model/cross_matrix.h"
#include "common/model/rotation.h"

namespace rigcast {
namespace {

Eigen::Matrix3d turn(const Eigen::Vector3d& unit_axis, double angle_rad) {
  return Eigen::AngleAxisd(angle_rad, unit_axis).toRotationMatrix();
}

// Ball, free and character joints.
Trs trs_of(const SkeletonJoint& joint, const double* values) {
  if (joint.kind == JointKind::kBall) return {.rotation = Eigen::Quaterniond(values)};
  Trs trs{.translation = Eigen::Vector3d(values), .rotation = Eigen::Quaterniond(values + 3)};
  if (joint.kind == JointKind::kCharacter) trs.scale = Eigen::Vector3d(values + 7);
  return trs;
}

}  // namespace

Eigen::Affine3d joint_motion(const SkeletonJoint& joint, std::span<const double> pose) {
  const double* values = pose.data() + joint.offset;
  Eigen::Affine3d motion = Eigen::Affine3d::Identity();
  switch (joint.kind) {
    case JointKind::kFixed:
      break;
    case JointKind::kRevolute:
    case JointKind::kContinuous:
      motion.linear() = turn(joint.axis, scalar_value(joint, pose));
      break;
    case JointKind::kPrismatic:
      motion.translation() = joint.axis * scalar_value(joint, pose);
      break;
    case JointKind::kUniversal:
      motion.linear() = turn(joint.axis, values[0]) * turn(joint.second_axis, values[1]);
      break;
    case JointKind::kPlanar:
      motion.translation() =
          joint.second_axis * values[0] + joint.axis.cross(joint.second_axis) * values[1];
      motion.linear() = turn(joint.axis, values[2]);
      break;
    case JointKind::kBall:
    case JointKind::kFree:
    case JointKind::kCharacter:
      return compose(trs_of(joint, values));
  }
  return motion;
}

Eigen::Matrix<double, 3, 4> joint_motion_derivative(const SkeletonJoint& joint,
                                                    std::span<const double> pose, int dof) {
  Eigen::Matrix<double, 3, 4> derivative = Eigen::Matrix<double, 3, 4>::Zero();
  auto linear = derivative.leftCols<3>();
  auto translation = derivative.col(3);
  const Eigen::Matrix3d now = joint_motion(joint, pose).linear();

  if (channel_slice(joint, Channel::kRotation).width > 0) {
    const int first_turn = joint.dofs - 3;
    if (dof < first_turn) {
      translation[dof] = 1;
    } else {
      const Trs trs = trs_of(joint, pose.data() + joint.offset);
      linear = trs.rotation.toRotationMatrix() *
               cross_matrix(Eigen::Vector3d::Unit(dof - first_turn)) * trs.scale.asDiagonal();
    }
  } else if (joint.kind == JointKind::kPrismatic) {
    translation = joint.leader_scale * joint.axis;
  } else if (joint.kind == JointKind::kPlanar && dof < 2) {
    translation = dof == 0 ? joint.second_axis : joint.axis.cross(joint.second_axis);
  } else if (joint.kind == JointKind::kUniversal && dof == 1) {
    linear = now * cross_matrix(joint.second_axis);
  } else if (joint.kind != JointKind::kFixed) {
    linear = cross_matrix(joint.leader_scale * joint.axis) * now;
  }
  return derivative;
}

void apply_step(const SkeletonJoint& joint, std::span<const double> step, std::span<double> pose) {
  const Slice rotation = channel_slice(joint, Channel::kRotation);
  const int additive = rotation.width > 0 ? joint.dofs - 3 : joint.dofs;
  for (int i = 0; i < additive; ++i) pose[joint.offset + i] += step[joint.dof_offset + i];
  if (rotation.width == 0) return;
  Eigen::Map<Eigen::Quaterniond> q(&pose[joint.offset + rotation.offset]);
  q = (q * rotation_from_vector(Eigen::Vector3d(&step[joint.dof_offset + additive]))).normalized();
}

}  // namespace rigcast
