#include "panels/dials.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinematics/fk.h"
#include "support/random_rig.h"

namespace rigcast::viewer::panels {
namespace {

Skeleton with_joint(const Joint& joint) {
  return compile({.graph = {{{.name = "a", .joint = joint}}}});
}

TEST(Dials, ShowAHingeInDegreesWithinItsLimits) {
  const Skeleton skeleton =
      with_joint({.kind = JointKind::kRevolute, .limits = {Range{-std::numbers::pi / 2, 1}}});
  const auto dials = read_dials(skeleton, skeleton.joints[0], Pose{std::numbers::pi / 6});
  ASSERT_EQ(dials.size(), 1U);
  EXPECT_EQ(dials[0].unit, Dial::kDegrees);
  EXPECT_NEAR(dials[0].value, 30, 1e-9);
  EXPECT_NEAR(dials[0].range.lower, -90, 1e-9);
  EXPECT_NEAR(dials[0].range.upper, 57.29578, 1e-5);
}

TEST(Dials, ReachAsFarAsAWheelHasTurned) {
  const Skeleton skeleton = with_joint({.kind = JointKind::kContinuous});
  EXPECT_NEAR(read_dials(skeleton, skeleton.joints[0], Pose{1})[0].range.upper, 180, 1e-9);
  EXPECT_NEAR(read_dials(skeleton, skeleton.joints[0], Pose{-7})[0].range.lower, -540, 1e-9);
}

TEST(Dials, OfEveryKindOfJointGiveBackThePoseThatTheyWereReadFrom) {
  test::Random random(7);
  for (int trial = 0; trial < 40; ++trial) {
    const Skeleton skeleton = compile(test::random_rig(random));
    const Pose pose = test::random_pose(random, skeleton);
    Pose dialled = skeleton.rest_pose;
    for (const SkeletonJoint& joint : skeleton.joints) {
      const std::vector<Dial> dials = read_dials(skeleton, joint, pose);
      for (const Dial& dial : dials) {
        EXPECT_TRUE(std::isfinite(dial.range.upper - dial.range.lower)) << dial.label;
        EXPECT_NEAR(std::clamp(dial.value, dial.range.lower, dial.range.upper), dial.value, 1e-6);
      }
      if (dials.empty()) continue;
      std::ranges::copy(dialled_values(joint, dials, pose), dialled.begin() + joint.offset);
    }
    for (int node = 0; node < std::ssize(skeleton.nodes); ++node) {
      EXPECT_TRUE(parent_from_node(skeleton, dialled, node)
                      .isApprox(parent_from_node(skeleton, pose, node), 1e-9));
    }
  }
}

}  // namespace
}  // namespace rigcast::viewer::panels
