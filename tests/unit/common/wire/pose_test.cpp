#include "common/wire/pose.h"

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "common/wire/rig_text.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

namespace rigcast::wire {
namespace {

Pose pose_with(const std::string& joint, const std::string& value) {
  const Skeleton skeleton = compile(parse_rig_text(R"(
    nodes { name: "hinge" joint { revolute {} } }
    nodes { name: "twin" joint { revolute {} mimic { leader: "hinge" } } }
    nodes { name: "wrist" joint { universal {} } }
    nodes { name: "root" joint { free {} rest { translation { x: 5 } } } })"));
  JointMap joints;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(value, &joints[joint]));
  Pose pose = skeleton.rest_pose;
  read_joints(skeleton, joints, pose);
  return pose;
}

TEST(JointValues, HoldAnyPoseWhole) {
  test::Random random(2);
  for (int round = 0; round < 40; ++round) {
    const Skeleton skeleton = compile(test::random_rig(random, {.affine = true}));
    const Pose pose = test::random_pose(random, skeleton);
    JointMap joints;
    for (const SkeletonJoint& joint : skeleton.joints) write_joint(joint, pose, joints);
    Pose back(pose.size());
    read_joints(skeleton, joints, back);
    EXPECT_EQ(back, pose);
  }
}

TEST(JointValues, KeepWhatIsLeftOutAndNormaliseRotations) {
  EXPECT_EQ(pose_with("root", "rotation { z: 2 }"), (Pose{0, 0, 0, 5, 0, 0, 0, 0, 1, 0}));
}

TEST(JointValues, RefuseWhatTheJointCannotTake) {
  EXPECT_REFUSED(pose_with("twin", "value: 1"), "joint 'twin' is a mimic; set 'hinge' instead");
  EXPECT_REFUSED(pose_with("wrist", "value: 1"), "a universal joint takes 'values', not 'value'");
  EXPECT_REFUSED(pose_with("hinge", "values: 1"), "takes 'value', not 'values'");
  EXPECT_REFUSED(pose_with("wrist", "values: [1, 2, 3]"), "takes 2 numbers, not 3");
  EXPECT_REFUSED(pose_with("root", "scale { x: 1 }"), "not 'scale'");
  EXPECT_REFUSED(pose_with("root", "rotation {}"), "joint 'root': a rotation is a zero quaternion");
  EXPECT_REFUSED(pose_with("hinge", "value: inf"), "finite");
}

}  // namespace
}  // namespace rigcast::wire
