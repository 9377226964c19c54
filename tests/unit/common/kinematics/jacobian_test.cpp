#include "common/kinematics/jacobian.h"

#include <gtest/gtest.h>

#include "common/kinematics/fk.h"
#include "common/kinematics/joint_motion.h"
#include "common/model/rotation.h"
#include "tests/support/random_rig.h"

namespace rigcast {
namespace {

struct Probe {
  int node;
  Eigen::Vector3d point_in_node;
  int reference;
};

Eigen::Affine3d after_step(const Skeleton& skeleton, Pose pose, const Probe& probe, int dof,
                           double amount) {
  std::vector<double> step(skeleton.dofs);
  step[dof] = amount;
  for (const SkeletonJoint& joint : skeleton.joints) apply_step(joint, step, pose);
  return world_from_node(skeleton, pose, probe.reference).inverse() *
         world_from_node(skeleton, pose, probe.node);
}

Eigen::MatrixXd by_differences(const Skeleton& skeleton, const Pose& pose, const Probe& probe) {
  constexpr double kStep = 1e-6;
  Eigen::MatrixXd columns(6, skeleton.dofs);
  for (int dof = 0; dof < skeleton.dofs; ++dof) {
    const Eigen::Affine3d ahead = after_step(skeleton, pose, probe, dof, kStep);
    const Eigen::Affine3d behind = after_step(skeleton, pose, probe, dof, -kStep);
    const Eigen::Matrix3d turn =
        nearest_rotation(ahead.linear()) * nearest_rotation(behind.linear()).transpose();
    columns.col(dof).head<3>() = ahead * probe.point_in_node - behind * probe.point_in_node;
    columns.col(dof).tail<3>() = rotation_vector(Eigen::Quaterniond(turn));
  }
  return columns / (2 * kStep);
}

Eigen::MatrixXd with_zero_columns(const Skeleton& skeleton, const Jacobian& sparse) {
  Eigen::MatrixXd columns = Eigen::MatrixXd::Zero(6, skeleton.dofs);
  int next = 0;
  for (const int index : sparse.joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    columns.middleCols(joint.dof_offset, joint.dofs) = sparse.columns.middleCols(next, joint.dofs);
    next += joint.dofs;
  }
  return columns;
}

TEST(Jacobian, MatchesFiniteDifferencesForEveryJointScaleAndReference) {
  test::Random random(7);
  for (int round = 0; round < 150; ++round) {
    const Skeleton skeleton =
        compile(test::random_rig(random, {.nodes = 9, .mimics = 0.6, .affine = round % 2 == 1}));
    const Pose pose = test::random_pose(random, skeleton);
    const Probe probe{8 - round % 3, test::random_direction(random), round % 10 - 1};
    const Jacobian exact =
        jacobian(skeleton, pose, probe.node, probe.point_in_node, probe.reference);
    const Eigen::MatrixXd off =
        with_zero_columns(skeleton, exact) - by_differences(skeleton, pose, probe);
    EXPECT_LT(off.norm(), 1e-6) << "round " << round;
  }
}

}  // namespace
}  // namespace rigcast
