#include "viewer/scene/walk.h"

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "tests/support/random_rig.h"
#include "tests/unit/viewer/scene/scenes.h"

namespace rigcast::viewer {
namespace {

TEST(MatrixStack, AScopeUndoesASingularPush) {
  MatrixStack stack;
  const Eigen::Affine3d shift(Eigen::Translation3d(1, 2, 3));
  const auto outer = stack.push(shift, 4);
  {
    const auto inner = stack.push(Eigen::Affine3d(Eigen::Scaling(0.0)), 7);
    EXPECT_EQ(stack.world_from_local() * Eigen::Vector3d(5, 5, 5), Eigen::Vector3d(1, 2, 3));
    EXPECT_EQ(stack.material(), 7);
  }
  EXPECT_EQ(stack.world_from_local().matrix(), shift.matrix());
  EXPECT_EQ(stack.material(), 4);
}

TEST(Walk, EqualsForwardKinematicsOnRandomRigs) {
  test::Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Skeleton skeleton =
        compile(test::random_rig(random, {.nodes = 30, .affine = trial % 2 == 1}));
    const Pose pose = test::random_pose(random, skeleton);
    std::vector<Eigen::Affine3d> expected;
    forward_kinematics(skeleton, pose, expected);
    int visited = 0;
    walk(skeleton, pose, [&](int node, const MatrixStack& stack) {
      EXPECT_EQ(node, visited++);
      EXPECT_TRUE(stack.world_from_local().isApprox(expected[node], 1e-12))
          << "trial " << trial << ", node " << node;
    });
    EXPECT_EQ(visited, 30);
  }
}

TEST(Walk, GoesDeeperThanTheCallStackCould) {
  constexpr int kDepth = 100'000;
  Rig rig;
  for (int i = 0; i < kDepth; ++i) {
    rig.graph.nodes.push_back(
        node_at(std::to_string(i), i == 0 ? "" : std::to_string(i - 1), {1, 0, 0}));
  }
  const Skeleton skeleton = compile(std::move(rig));
  double tip_x = 0;
  walk(skeleton, skeleton.rest_pose,
       [&](int, const MatrixStack& stack) { tip_x = stack.world_from_local()(0, 3); });
  EXPECT_EQ(tip_x, kDepth);
}

TEST(Walk, AMaterialCoversItsSubtreeAlone) {
  Rig rig{.materials = {{.name = "wood"}, {.name = "peel"}}};
  rig.graph.nodes = {{.name = "table", .material = "wood"},
                     {.name = "fruit", .parent = "table", .material = "peel"},
                     {.name = "stalk", .parent = "fruit"},
                     {.name = "leg", .parent = "table"},
                     {.name = "rug"}};
  const Skeleton skeleton = compile(rig);
  std::map<std::string, int> found;
  walk(skeleton, skeleton.rest_pose, [&](int node, const MatrixStack& stack) {
    found[skeleton.nodes[node].name] = stack.material();
  });
  const std::map<std::string, int> expected{
      {"table", 0}, {"fruit", 1}, {"stalk", 1}, {"leg", 0}, {"rug", -1}};
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace rigcast::viewer
