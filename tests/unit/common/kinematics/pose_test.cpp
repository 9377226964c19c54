#include "common/kinematics/pose.h"

#include <gtest/gtest.h>

#include "common/kinematics/joint_motion.h"
#include "common/model/rotation.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"
#include "tests/unit/common/kinematics/text_rig.h"

namespace rigcast {
namespace {

TEST(Limits, TheRestPoseIsInsideLimitsThatExcludeZero) {
  const Skeleton skeleton = compile_text(R"(
    nodes { name: "a" joint { revolute { limits { lower: -3 upper: -0.07 } } } }
    nodes { name: "b" joint { ball { limits { twist { lower: 0.5 upper: 1 } } } } })");
  EXPECT_EQ(skeleton.rest_pose[0], -0.07);
  EXPECT_NEAR(rotation_vector(Eigen::Quaterniond(&skeleton.rest_pose[1])).x(), 0.5, 1e-12);
}

TEST(Limits, ClampingLandsInsideAndLeavesGoodPosesAlone) {
  test::Random random(3);
  for (int round = 0; round < 100; ++round) {
    const Skeleton skeleton = compile(test::random_rig(random));
    const Pose good = test::random_pose(random, skeleton);
    Pose pose = good;
    clamp_to_limits(skeleton, pose);
    EXPECT_EQ(pose, good);

    std::vector<double> step(skeleton.dofs);
    for (double& entry : step) entry = test::uniform(random, -4, 4);
    for (const SkeletonJoint& joint : skeleton.joints) apply_step(joint, step, pose);
    clamp_to_limits(skeleton, pose);
    for (const SkeletonJoint& joint : skeleton.joints) EXPECT_TRUE(within_limits(joint, pose));
  }
}

TEST(Limits, SwingAndTwistAreMeasuredFromTheRestRotation) {
  const Skeleton skeleton = compile_text(R"(nodes { name: "hip" joint {
    ball { limits { swing: 0.5 twist { lower: -0.2 upper: 0.2 } } } rest { rotation { z: 1 w: 1 } } } })");
  const auto turned = [&](const Eigen::Vector3d& from_rest) {
    const Eigen::Quaterniond q =
        Eigen::Quaterniond(skeleton.rest_pose.data()) * rotation_from_vector(from_rest);
    return Pose{q.x(), q.y(), q.z(), q.w()};
  };
  const SkeletonJoint& hip = skeleton.joints[0];
  EXPECT_TRUE(within_limits(hip, turned({0, 0.49, 0})));
  EXPECT_REFUSED(require_within_limits(hip, turned({0, 0, 0.6})), "a swing of 0.6 rad");
  EXPECT_REFUSED(require_within_limits(hip, turned({-0.3, 0, 0})), "a twist of -0.3 rad");
}

TEST(CarryPose, KeepsSurvivorsWithinTheirNewLimits) {
  const Skeleton from = compile_text(R"(nodes { name: "gone" joint { revolute {} } }
    nodes { name: "kept" joint { revolute {} } } nodes { name: "tight" joint { revolute {} } }
    nodes { name: "recast" joint { revolute {} } })");
  const Skeleton to = compile_text(R"(nodes { name: "kept" joint { continuous {} } }
    nodes { name: "tight" joint { revolute { limits { upper: 1 } } } }
    nodes { name: "recast" joint { prismatic {} } }
    nodes { name: "new" joint { revolute {} rest { value: 9 } } })");
  EXPECT_EQ(carry_pose(from, Pose{1, 2, 3, 4}, to), (Pose{2, 1, 0, 9}));
}

}  // namespace
}  // namespace rigcast
