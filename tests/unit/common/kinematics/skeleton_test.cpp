#include <gtest/gtest.h>

#include "common/kinematics/joint_motion.h"
#include "tests/support/errors.h"
#include "tests/unit/common/kinematics/text_rig.h"

namespace rigcast {
namespace {

TEST(Skeleton, PutsNodesDepthFirstWhateverTheirOrder) {
  const Skeleton skeleton = compile_text(R"(
    nodes { name: "hand" parent: "arm" } nodes { name: "arm" parent: "body" }
    nodes { name: "leg" parent: "body" } nodes { name: "body" } nodes { name: "ball" })");
  std::string order;
  for (const SkeletonNode& node : skeleton.nodes) {
    order += fmt::format("{}:{}:{} ", node.name, node.parent, node.subtree_end);
  }
  EXPECT_EQ(order, "body:-1:4 arm:0:3 hand:1:3 leg:0:4 ball:-1:5 ");
}

TEST(Skeleton, ChainsOfMimicsAreMultipliedOutInAnyOrder) {
  const Skeleton skeleton = compile_text(R"(
    nodes { name: "c" joint { revolute { limits { lower: 0 } }
                              mimic { leader: "b" multiplier: -1 offset: 0.2 } } }
    nodes { name: "b" joint { revolute {} mimic { leader: "a" multiplier: 2 offset: 0.1 } } }
    nodes { name: "a" joint { revolute {} } })");
  const Pose pose{0.3};
  ASSERT_EQ(skeleton.rest_pose.size(), 1);
  EXPECT_NEAR(scalar_value(joint_named(skeleton, "b"), pose), 0.7, 1e-15);
  EXPECT_NEAR(scalar_value(joint_named(skeleton, "c"), pose), -0.5, 1e-15);
}

TEST(Skeleton, CyclesAreNamed) {
  EXPECT_REFUSED(compile_text(R"(nodes { name: "root" } nodes { name: "leaf" parent: "a" }
      nodes { name: "a" parent: "b" } nodes { name: "b" parent: "a" })"),
                 "in a cycle: b -> a -> b");
  EXPECT_REFUSED(compile_text(R"(nodes { name: "a" joint { revolute {} mimic { leader: "b" } } }
      nodes { name: "b" joint { revolute {} mimic { leader: "a" } } })"),
                 "joints mimic each other in a cycle: a -> b -> a");
  EXPECT_REFUSED(
      compile_text(R"(nodes { name: "n" } parts { name: "p" nodes { name: "n" part: "q" } }
      parts { name: "q" nodes { name: "n" part: "p" } })"),
      "parts instance each other in a cycle: p -> q -> p");
}

TEST(Skeleton, NamesThatLeadNowhereOrCollideAreRefused) {
  EXPECT_REFUSED(compile_text("nodes { name: 'arm' parent: 'bse' } nodes { name: 'base' }"),
                 "parent of node 'arm': no node 'bse'; did you mean 'base'?");
  EXPECT_REFUSED(compile_text("nodes { name: 'a' joint { revolute {} mimic { leader: 'x' } } }"),
                 "mimic of joint 'a': no joint 'x'");
  EXPECT_REFUSED(compile_text(R"(parts { name: "p" nodes { name: "b" } }
      nodes { name: "a" part: "p" } nodes { name: "a/b" })"),
                 "more than one node is named 'a/b'");
  EXPECT_REFUSED(compile_text(R"(nodes { name: "a" joint { ball {} } }
      clips { name: "c" tracks { joint: "a" times: 0 values: 1 } })"),
                 "clip 'c': the ball joint 'a' has no channel 'values'");
}

TEST(Skeleton, InstancesHaveTheirOwnJointsAndClipsAndShareTheirShapes) {
  const Skeleton skeleton = compile_text(R"(
    parts { name: "leg"
      nodes { name: "knee" joint { revolute {} } }
      nodes { name: "foot" parent: "knee" joint { revolute {} mimic { leader: "knee" } } }
      nodes { name: "wheel" joint { revolute {} mimic { leader: "travel" } } }
      clips { name: "kick" tracks { joint: "knee" times: 0 values: 1 } } }
    parts { name: "pair" nodes { name: "left" part: "leg" } nodes { name: "right" part: "leg" } }
    nodes { name: "travel" joint { prismatic {} } }
    nodes { name: "front" parent: "travel" part: "pair" }
    nodes { name: "shoe" parent: "front/right/foot" })");
  EXPECT_EQ(skeleton.rest_pose.size(), 3);
  EXPECT_EQ(joint_named(skeleton, "front/right/foot").mimic->leader, "front/right/knee");
  EXPECT_EQ(joint_named(skeleton, "front/right/wheel").mimic->leader, "travel");
  EXPECT_EQ(skeleton.clips[skeleton.clip_index.at("front/right/kick")].targets[0].offset,
            joint_named(skeleton, "front/right/knee").offset);
  const auto node = [&](const char* name) { return skeleton.nodes[skeleton.node_index.at(name)]; };
  EXPECT_EQ(node("front/left/knee").source, node("front/right/knee").source);
  EXPECT_EQ(node("shoe").parent, skeleton.node_index.at("front/right/foot"));
}

TEST(Skeleton, APartThatDoublesItselfFortyTimesIsRefused) {
  Rig rig{.graph = {.nodes = {{.name = "top", .part = "p40"}}},
          .parts = {{.name = "p0", .graph = {.nodes = {{.name = "leaf"}}}}}};
  for (int i = 1; i <= 40; ++i) {
    const std::string inner = fmt::format("p{}", i - 1);
    rig.parts.push_back(
        {.name = fmt::format("p{}", i),
         .graph = {.nodes = {{.name = "a", .part = inner}, {.name = "b", .part = inner}}}});
  }
  EXPECT_REFUSED(compile(rig), "nodes after instancing; the limit is 250000");
}

TEST(Skeleton, AChainOfAHundredThousandNodesIsLegal) {
  Rig rig;
  for (int i = 100'000; i > 0; --i) {
    rig.graph.nodes.push_back(
        {.name = std::to_string(i),
         .parent = i > 1 ? std::to_string(i - 1) : "",
         .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(1, 0, 0))});
  }
  const Skeleton skeleton = compile(std::move(rig));
  EXPECT_EQ(distance_from(skeleton, {}, "100000", {100'000, 0, 0}), 0);
  EXPECT_EQ(skeleton.size, 99'999);
}

TEST(Skeleton, OnlyTheTopmostFreeJointIsAMotionRoot) {
  Rig rig = wire::parse_rig_text(R"(nodes { name: "a" joint { free {} } }
    nodes { name: "b" parent: "a" joint { free {} } })");
  const Skeleton plain = compile(rig);
  EXPECT_TRUE(joint_named(plain, "a").motion_root);
  EXPECT_FALSE(joint_named(plain, "b").motion_root);

  add_floating_base(rig);
  const Skeleton floating = compile(rig);
  EXPECT_TRUE(joint_named(floating, "floating_base").motion_root);
  EXPECT_FALSE(joint_named(floating, "a").motion_root);
}

}  // namespace
}  // namespace rigcast
