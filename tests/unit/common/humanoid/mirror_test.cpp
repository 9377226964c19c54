#include "common/humanoid/mirror.h"

#include "common/kinematics/fk.h"
#include "common/kinematics/travel.h"
#include "tests/unit/common/humanoid/people.h"

namespace rigcast::test {
namespace {

using Eigen::Vector3d;
using humanoid::Mirroring;

Pose some_pose(const Person& person, Random& random) {
  Pose pose = person.skeleton.rest_pose;
  blend_pose(person.skeleton, person.skeleton.rest_pose, random_pose(random, person.skeleton), 0.3,
             pose);
  return pose;
}

std::string twin_name(std::string name) {
  if (name[1] == '_') name[0] = name[0] == 'l' ? 'r' : 'l';
  return name;
}

TEST(Mirror, AFlipIsAReflectionWhateverTheAxesAndUndoesItself) {
  Random random(1);
  for (int variant = 0; variant < 8; ++variant) {
    SCOPED_TRACE(variant);
    const bool is_robot = variant >= 6;
    const Person person({.axes_seed = variant,
                         .is_y_up = variant % 2 == 1,
                         .arms_down_rad = 0.1 * variant,
                         .has_extras = !is_robot,
                         .is_robot = is_robot});
    const Pose before = some_pose(person, random);
    Pose pose = before;
    EXPECT_THAT(humanoid::mirror_pose(person.body(), Mirroring::kFlip, -1, pose),
                ::testing::IsEmpty());
    const Vector3d normal = (person.at("crown", pose) - person.at("crown", before)).normalized();
    const Vector3d on_plane = (person.at("l_foot", before) + person.at("r_foot", before)) / 2;
    EXPECT_NEAR(normal.z(), 0, 1e-9);
    for (const SkeletonNode& node : person.skeleton.nodes) {
      const Vector3d was = person.at(twin_name(node.name), before);
      EXPECT_LT(
          (person.at(node.name, pose) - (was - 2 * normal * normal.dot(was - on_plane))).norm(),
          1e-9)
          << node.name;
    }
    humanoid::mirror_pose(person.body(), Mirroring::kFlip, -1, pose);
    EXPECT_LT((person.at("l_hand", pose) - person.at("l_hand", before)).norm(), 1e-9);
  }
}

TEST(Mirror, CopiesOneSideOfASubtreeAndLeavesTheRest) {
  const Person person({.axes_seed = 2});
  Pose pose = person.skeleton.rest_pose;
  person.turn("l_forearm", {10, 20, -60}, pose);
  person.turn("l_index1", {-40, 0, 5}, pose);
  person.turn("l_thigh", {0, -30, 0}, pose);
  const Vector3d left = person.at("l_index3", pose);
  // Either side's node names the pair.
  humanoid::mirror_pose(person.body(), Mirroring::kLeftToRight, person.node("r_upperarm"), pose);
  EXPECT_TRUE(person.at("l_index3", pose).isApprox(left));
  EXPECT_TRUE(person.at("r_index3", pose).isApprox(Vector3d(left.x(), -left.y(), left.z())));
  EXPECT_EQ(person.turn_deg("r_thigh", pose), 0);
  humanoid::mirror_pose(person.body(), Mirroring::kRightToLeft, -1, pose);
  EXPECT_NEAR(person.turn_deg("l_thigh", pose), 0, 1e-5);
}

TEST(Mirror, WarnsOfAPosedJointThatHasNoTwin) {
  Rig rig = make_person();
  rig.graph.nodes.push_back({"sword", "r_hand", Eigen::Affine3d(Eigen::Translation3d(0.3, 0, 0)),
                             Joint{.kind = JointKind::kContinuous}});
  const Skeleton skeleton = compile(std::move(rig));
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  Pose pose = skeleton.rest_pose;
  pose[skeleton.joints[skeleton.joint_index.at("sword")].offset] = 1;
  EXPECT_THAT(humanoid::mirror_pose(humanoid::require_body(found), Mirroring::kFlip, -1, pose),
              ::testing::ElementsAre(::testing::HasSubstr("sword")));
}

}  // namespace
}  // namespace rigcast::test
