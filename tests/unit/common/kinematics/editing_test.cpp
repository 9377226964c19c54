#include "common/kinematics/editing/editing.h"

#include <gtest/gtest.h>

#include "common/kinematics/pose.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"
#include "tests/unit/common/kinematics/text_rig.h"

namespace rigcast {
namespace {

class Editing : public testing::Test {
 protected:
  [[nodiscard]] Skeleton edited(const std::vector<Edit>& edits) const {
    return apply_edits(cart, cart.rest_pose, edits);
  }

  Skeleton cart = compile_text(R"(
    materials { name: "red" }
    parts { name: "wheel"
      nodes { name: "hub" joint { name: "spin" revolute {} } }
      nodes { name: "cap" parent: "hub" transform { translation { x: 1 } }
              joint { revolute {} mimic { leader: "spin" } } }
      nodes { name: "meter" joint { revolute {} mimic { leader: "travel" } } }
      clips { name: "roll" tracks { joint: "spin" times: 0 values: 1 } } }
    parts { name: "axle"
      nodes { name: "left" part: "wheel" transform { translation { y: 1 } } }
      nodes { name: "right" part: "wheel" transform { translation { y: -1 } } } }
    nodes { name: "body" material: "red" joint { name: "travel" prismatic {} } }
    nodes { name: "front" parent: "body" part: "axle" }
    nodes { name: "flag" parent: "front/left/cap" joint { revolute {} } }
    clips { name: "go" tracks { joint: "travel" times: 0 values: 1 }
                       tracks { joint: "flag" times: 0 values: 1 } })");
};

TEST_F(Editing, AnEditInsideAnInstanceChangesThatInstanceAlone) {
  const Skeleton after = edited({{.action = SetLimits{"front/left/spin", {{-1, 1}}}}});
  EXPECT_EQ(joint_named(after, "front/left/spin").limits[0].upper, 1);
  EXPECT_EQ(joint_named(after, "front/right/spin").limits[0].upper, kUnbounded);
  EXPECT_EQ(after.clips[after.clip_index.at("front/left/roll")].targets[0].offset,
            joint_named(after, "front/left/spin").offset);

  const Pose pose{0.1, 0.2, 0.3, 0.4};
  const Pose carried = carry_pose(cart, pose, after);
  ASSERT_EQ(after.nodes.size(), cart.nodes.size());
  for (const SkeletonNode& node : cart.nodes) {
    EXPECT_TRUE(frame_of(after, carried, node.name).isApprox(frame_of(cart, pose, node.name)));
  }
}

TEST_F(Editing, AnEditOfAPartChangesEveryInstance) {
  const Skeleton after = edited({{"wheel", AddNode{{.name = "valve", .parent = "hub"}}},
                                 {"wheel", SetLimits{"spin", {{-1, 1}}}}});
  EXPECT_GE(after.node_index.find("front/left/valve"), 0);
  EXPECT_GE(after.node_index.find("front/right/valve"), 0);
  EXPECT_EQ(joint_named(after, "front/right/spin").limits[0].upper, 1);
}

TEST_F(Editing, RemovalTakesTheSubtreeAndItsTracks) {
  const Skeleton after = edited({{.action = RemoveNode{"front/left"}}});
  EXPECT_EQ(after.node_index.find("front/left/cap"), -1);
  EXPECT_EQ(after.node_index.find("flag"), -1);
  EXPECT_GE(after.node_index.find("front/right/cap"), 0);
  EXPECT_EQ(after.clips[after.clip_index.at("go")].targets.size(), 1);
}

TEST_F(Editing, AnInstanceThatWasEditedTakesItsClipsWithIt) {
  const Skeleton changed = edited({{.action = SetLimits{"front/right/spin", {{-1, 1}}}}});
  const std::vector<Edit> removal{{.action = RemoveNode{"front/right"}}};
  const Skeleton after = apply_edits(changed, changed.rest_pose, removal);
  EXPECT_EQ(after.clip_index.find("front/right/roll"), -1);
  EXPECT_GE(after.clip_index.find("front/left/roll"), 0);
}

TEST_F(Editing, AJointGivenWithoutANameKeepsTheOldOne) {
  const Skeleton after = edited(
      {{.action = ChangeNode{.name = "body", .joint = Joint{.kind = JointKind::kContinuous}}}});
  EXPECT_EQ(joint_named(after, "travel").kind, JointKind::kContinuous);
}

TEST_F(Editing, FaultsAreNamed) {
  EXPECT_REFUSED(edited({{.action = AddNode{{.name = "new"}}}, {.action = RemoveNode{"flg"}}}),
                 "edit 2 of 2: no node 'flg'; did you mean 'flag'?");
  EXPECT_REFUSED(edited({{.action = RemoveNode{"front/left/hb"}}}),
                 "did you mean 'front/left/hub'");
  EXPECT_REFUSED(edited({{.action = ReparentNode{"body", "flag"}}}), "in a cycle");
  EXPECT_REFUSED(edited({{.action = RemoveMaterial{"red"}}}), "node 'body': no material 'red'");
  EXPECT_REFUSED(edited({{.action = RemovePart{"wheel"}}}), "no part 'wheel'");
  EXPECT_REFUSED(edited({{"wheel", AddNode{{.name = "spare", .part = "axle"}}}}),
                 "parts instance each other in a cycle");
  EXPECT_REFUSED(
      edited({{.action = SetLimits{.joint = "flag", .rotation_limits = RotationLimits{}}}}),
      "takes no swing or twist limits");
}

TEST_F(Editing, KeepingTheWorldTransformInAPartKeepsEveryInstanceAtRest) {
  const Skeleton after = edited({{"wheel", ReparentNode{"meter", "cap", true}}});
  EXPECT_LT(distance_from(after, after.rest_pose, "front/right/meter", {0, -1, 0}), 1e-14);
}

TEST(Reparenting, CanKeepEveryNodeWhereItIs) {
  test::Random random(5);
  for (int round = 0; round < 30; ++round) {
    const Skeleton before = compile(test::random_rig(random, {.affine = true}));
    const Pose pose = test::random_pose(random, before);
    // No earlier node is below a later one.
    const std::vector<Edit> edits{{.action = ReparentNode{"n7", "n2", true}},
                                  {.action = ReparentNode{"n9", "n7", true}},
                                  {.action = ReparentNode{"n4", "", true}}};
    const Skeleton after = apply_edits(before, pose, edits);
    const Pose carried = carry_pose(before, pose, after);
    EXPECT_EQ(after.nodes[after.node_index.at("n9")].parent, after.node_index.at("n7"));
    for (const SkeletonNode& node : before.nodes) {
      EXPECT_TRUE(
          frame_of(after, carried, node.name).isApprox(frame_of(before, pose, node.name), 1e-10));
    }
  }
}

}  // namespace
}  // namespace rigcast
