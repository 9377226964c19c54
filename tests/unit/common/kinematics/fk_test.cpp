#include <gtest/gtest.h>

#include "common/kinematics/skinning.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"
#include "tests/unit/common/kinematics/text_rig.h"

namespace rigcast {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

TEST(Fk, AFingerOfThreeSegmentsEndsWhereTheSumSays) {
  const Skeleton finger = compile_text(R"(
    nodes { name: "a" joint { continuous {} } }
    nodes { name: "b" parent: "a" transform { translation { x: 0.75 } } joint { continuous {} } }
    nodes { name: "c" parent: "b" transform { translation { x: 0.75 } } joint { continuous {} } }
    nodes { name: "tip" parent: "c" transform { translation { x: 0.75 } } })");
  for (const double a : {0.0, 0.3, -1.1, kQuarterTurn}) {
    const Eigen::Vector3d tip(std::cos(a) + std::cos(2 * a) + std::cos(3 * a),
                              std::sin(a) + std::sin(2 * a) + std::sin(3 * a), 0);
    EXPECT_LT(distance_from(finger, {a, a, a}, "tip", 0.75 * tip), 1e-14);
  }
}

// How far from `expected` the joint puts the point (1, 0, 0) of its node.
double miss_of(std::string_view joint, const Pose& pose, const Eigen::Vector3d& expected) {
  const Skeleton skeleton =
      compile_text(fmt::format("nodes {{ name: 'n' joint {{ {} }} }}", joint));
  EXPECT_EQ(skeleton.rest_pose.size(), pose.size()) << joint;
  return (frame_of(skeleton, pose, "n") * Eigen::Vector3d::UnitX() - expected).norm();
}

TEST(Fk, EachKindOfJointMovesAsWorkedOutByHand) {
  const double s = std::sqrt(0.5);
  EXPECT_LT(miss_of("fixed {}", {}, {1, 0, 0}), 1e-14);
  EXPECT_LT(miss_of("revolute { axis { y: 3 } }", {kQuarterTurn}, {0, 0, -1}), 1e-14);
  EXPECT_LT(miss_of("prismatic { axis { z: 2 } }", {0.1}, {1, 0, 0.1}), 1e-14);
  EXPECT_LT(miss_of("universal { axis { x: 1 } second_axis { z: 1 } }",
                    {kQuarterTurn, kQuarterTurn}, {0, 0, 1}),
            1e-14);
  EXPECT_LT(miss_of("planar {}", {2, 3, kQuarterTurn}, {2, 4, 0}), 1e-14);
  EXPECT_LT(miss_of("ball {}", {0, 0, s, s}, {0, 1, 0}), 1e-14);
  EXPECT_LT(miss_of("free {}", {1, 2, 3, 0, 0, s, s}, {1, 3, 3}), 1e-14);
  EXPECT_LT(miss_of("character {}", {1, 2, 3, 0, 0, s, s, 5, 1, 1}, {1, 7, 3}), 1e-14);
}

TEST(Fk, ShearFromAScaledParentIsKept) {
  const Skeleton skeleton = compile_text(R"(
    nodes { name: "parent" transform { scale { x: 2 } } }
    nodes { name: "child" parent: "parent" transform { euler_degrees { z: 45 } } })");
  const double s = std::sqrt(0.5);
  Eigen::Matrix3d expected;
  expected << 2 * s, -2 * s, 0, s, s, 0, 0, 0, 1;
  EXPECT_TRUE(frame_of(skeleton, {}, "child").linear().isApprox(expected, 1e-14));
}

TEST(Fk, AllNodesAtOnceAgreeWithOneAtATime) {
  test::Random random(1);
  std::vector<Eigen::Affine3d> all;
  for (int round = 0; round < 50; ++round) {
    const Skeleton skeleton = compile(test::random_rig(random, {.affine = round % 2 == 0}));
    const Pose pose = test::random_pose(random, skeleton);
    forward_kinematics(skeleton, pose, all);
    for (int node = 0; node < std::ssize(all); ++node) {
      EXPECT_TRUE(all[node].isApprox(world_from_node(skeleton, pose, node), 1e-12));
    }
  }
}

TEST(Fk, AFlatNodeHasNoInverseButATinyOneHas) {
  const Skeleton skeleton = compile_text(R"(
    nodes { name: "flat" transform { scale { z: 0 } } }
    nodes { name: "tiny" transform { scale { x: 1e-6 y: 1e-6 z: 1e-6 } } })");
  EXPECT_REFUSED(node_from_world(skeleton, 0, frame_of(skeleton, {}, "flat")),
                 "node 'flat' is scaled flat");
  EXPECT_NEAR(node_from_world(skeleton, 1, frame_of(skeleton, {}, "tiny"))(0, 0), 1e6, 1e-6);
}

TEST(Skinning, MorphsThenBlendsAndIgnoresTheMeshNodesOwnPlace) {
  Rig rig = wire::parse_rig_text(R"(
    nodes { name: "still" }
    nodes { name: "slider" joint { prismatic {} } }
    nodes { name: "body" skin: "s" transform { translation { x: 100 } }
            joint { character {} rest { weights: 0.5 } } }
    skins { name: "s" nodes: ["still", "slider"] inverse_binds: [{}, { translation { y: 4 } }] })");
  const Primitive point{.positions = {1, 0, 0},
                        .influences = 2,
                        .skin_joints = {0, 1},
                        .skin_weights = {0.75, 0.25},
                        .morph_targets = {{.positions = {2, 0, 0}}}};
  const Shape shape{MeshShape{.asset = {.data = std::make_shared<const Mesh>(Mesh{{point}})}}};
  rig.graph.nodes[2].shapes = {shape};
  const Skeleton skeleton = compile(rig);

  Pose pose = skeleton.rest_pose;
  pose[0] = 8;
  std::vector<Eigen::Affine3d> world;
  forward_kinematics(skeleton, pose, world);
  EXPECT_THAT(world_vertices(skeleton, pose, world, 2, shape, point),
              testing::ElementsAre(Eigen::Vector3d(2, 1, 2)));

  rig.graph.skins[0] = {"s", {"still"}, {Eigen::Affine3d::Identity()}};
  EXPECT_REFUSED(compile(rig), "its mesh needs 2 skin nodes, but skin 's' has 1");
}

}  // namespace
}  // namespace rigcast
