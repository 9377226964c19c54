#include <gmock/gmock.h>

#include <algorithm>

#include "common/kinematics/editing/editing.h"
#include "common/kinematics/fk.h"
#include "tests/support/each_instruction_set.h"
#include "tests/support/errors.h"
#include "tests/unit/common/collision/solids.h"

namespace rigcast::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Every such node has the same ball in the same place, so each pair that is checked collides.
Node ball_node(const std::string& name, const std::string& parent,
               std::optional<JointKind> kind = {}) {
  Node node{.name = name, .parent = parent, .shapes = {{Sphere{1}}}};
  if (kind) node.joint = Joint{.kind = *kind};
  return node;
}

std::vector<std::string> checked_pairs(Rig rig, std::vector<collision::Obstacle> obstacles = {}) {
  SolidRig solid(std::move(rig), std::move(obstacles));
  return solid.colliding_pairs(solid.skeleton.rest_pose);
}

Graph two_link_robot() {
  return {{ball_node("base", ""), ball_node("cover", "base", JointKind::kFixed),
           ball_node("arm", "base", JointKind::kRevolute),
           ball_node("finger", "arm", JointKind::kPrismatic)}};
}

Rig robot_on_table() {
  Rig rig{.graph = {{ball_node("table", ""), {.name = "r", .parent = "table", .part = "robot"}}}};
  rig.parts.push_back({.name = "robot", .graph = two_link_robot()});
  return rig;
}

Rig edited(Rig rig, const std::vector<Edit>& edits) {
  const Skeleton skeleton = compile(std::move(rig));
  return *apply_edits(skeleton, skeleton.rest_pose, edits).rig;
}

TEST(CollisionPairs, NeighboursAreLeftOutAndObstaclesMeetAllThatMoves) {
  EXPECT_THAT(checked_pairs({two_link_robot()}, {obstacle("wall", Sphere{1})}),
              ElementsAre("arm+wall", "base+finger", "cover+finger", "finger+wall"));
}

TEST(CollisionPairs, EveryLinkThatMovesMeetsTheRestOfTheScene) {
  EXPECT_THAT(checked_pairs(robot_on_table()),
              ElementsAre("r/arm+table", "r/base+r/finger", "r/cover+r/finger", "r/finger+table"));
  // Written in one graph, the robot is still told from its table, and a loose part from both.
  Rig flat{{{ball_node("table", ""), ball_node("base", "table"),
             ball_node("arm", "base", JointKind::kRevolute),
             ball_node("loose", "table", JointKind::kFree)}}};
  EXPECT_THAT(checked_pairs(flat),
              ElementsAre("arm+loose", "arm+table", "base+loose", "loose+table"));
}

TEST(CollisionPairs, AGraspedPartIsCheckedAsPartOfTheArm) {
  Rig rig = robot_on_table();
  rig.graph.nodes.push_back(ball_node("can", "table"));
  EXPECT_THAT(checked_pairs(rig), ::testing::IsSupersetOf({"can+r/arm", "can+r/finger"}));
  const std::vector<std::string> held =
      checked_pairs(edited(rig, {{.action = ReparentNode{"can", "r/arm", true}}}));
  EXPECT_THAT(held, ElementsAre("can+table", "r/arm+table", "r/base+r/finger", "r/cover+r/finger",
                                "r/finger+table"));
}

TEST(CollisionPairs, ALoopCountsAsAJoint) {
  Rig rig{two_link_robot()};
  rig.graph.loops.push_back({.node = "finger", .other_node = "base"});
  EXPECT_THAT(checked_pairs(rig), IsEmpty());
}

TEST(CollisionPairs, ExclusionsFollowEdits) {
  Rig rig = robot_on_table();
  rig.parts[0].graph.exclusions = {{"finger", "base"}, {"cover", "finger"}};
  rig = edited(rig, {{.action = ExcludePair{{"table", "r/arm"}}},
                     {.action = ExcludePair{{"r/arm", "table"}}}});
  EXPECT_EQ(rig.graph.exclusions.size(), 1U);
  EXPECT_THAT(checked_pairs(rig), ElementsAre("r/finger+table"));
  EXPECT_THAT(checked_pairs(edited(rig, {{.action = IncludePair{{"r/base", "r/finger"}}}})),
              ElementsAre("r/base+r/finger", "r/finger+table"));
  EXPECT_THAT(compile(edited(rig, {{.part = "robot", .action = RemoveNode{"arm"}}})).exclusions,
              IsEmpty());
  EXPECT_REFUSED(edited(rig, {{.action = IncludePair{{"r/base", "table"}}}}), "is not excluded");
  EXPECT_REFUSED(edited(rig, {{.action = ExcludePair{{"r/bsae", "table"}}}}), "r/base");
  EXPECT_REFUSED(edited(rig, {{.action = ExcludePair{{"table", "table"}}}}), "twice");
}

TEST(CollisionPairs, CollisionShapesTakeThePlaceOfVisibleOnesInEachInstance) {
  Rig rig = robot_on_table();
  rig.parts[0].graph.nodes[3].shapes.push_back({.geometry = Sphere{0.5}, .collision = true});
  EXPECT_THAT(checked_pairs(rig), ElementsAre("r/finger+table"));
  EXPECT_THAT(SolidRig(rig).scene->model().warnings(),
              ElementsAre(HasSubstr("node 'r/base' and 1 more: visible shapes are not checked")));
}

TEST(CollisionPairs, ALooseObjectIsCheckedAgainstItsTableOrOwnedUpTo) {
  Rig rig{{{ball_node("bench", ""), ball_node("cup", "bench", JointKind::kPlanar)}}};
  EXPECT_THAT(checked_pairs(rig), ElementsAre("bench+cup"));
  EXPECT_FALSE(SolidRig(rig).scene->model().is_incomplete());
  rig.graph.nodes[0].shapes[0].collision = true;
  EXPECT_TRUE(SolidRig(rig).scene->model().is_incomplete());
}

TEST(CollisionPairs, AMissingMeshIsOwnedUpTo) {
  Rig rig{two_link_robot()};
  rig.graph.nodes[2].shapes = {{MeshShape{.asset = {.file = "gone.stl"}}}};
  const SolidRig solid(rig);
  EXPECT_THAT(solid.scene->model().missing_nodes(), ElementsAre(2));
  EXPECT_THAT(solid.scene->model().warnings(),
              ElementsAre(HasSubstr("node 'arm': a mesh was missing")));
}

class CollisionBroadPhase : public EachInstructionSet {};
FOR_EACH_INSTRUCTION_SET(CollisionBroadPhase);

// Small scenes take the SIMD kernels and large ones the trees.
TEST_P(CollisionBroadPhase, FindsWhatTryingEveryPairFinds) {
  Random random(7);
  for (const auto& [nodes, obstacle_count] : {std::pair(10, 5), {10, 90}, {170, 20}}) {
    SCOPED_TRACE(nodes);
    std::vector<collision::Obstacle> obstacles{obstacle("floor", Plane{}, shifted(0, 0, -2))};
    while (std::ssize(obstacles) < obstacle_count) {
      const Geometry geometry = random_geometry(random, 1);
      obstacles.push_back(obstacle(
          "", geometry, Eigen::Affine3d(Eigen::Translation3d(3 * random_direction(random)))));
    }
    SolidRig solid(
        random_solid_rig(random, {.nodes = nodes, .branching = 0.8, .affine = true}, 0.6),
        obstacles, 0.05);
    for (int round = 0; round < 3; ++round) {
      const Pose pose = random_pose(random, solid.skeleton);
      solid.checker.place(pose);
      std::vector<collision::Pair> expected;
      for (int own = 0; own < solid.scene->first_obstacle(); ++own) {
        for (int other = 0; other < solid.scene->solid_count(); ++other) {
          const bool is_listed = (other < own || other >= solid.scene->first_obstacle()) &&
                                 solid.scene->checks({own, other});
          if (is_listed && solid.checker.proved_gap({own, other}, {0.05, 0.05}) <= 0.05)
            expected.push_back({own, other});
        }
      }
      std::vector<collision::Pair> found = solid.checker.pairs_within(0.05, expected.size() + 1);
      std::ranges::sort(found);
      EXPECT_TRUE(found == expected) << found.size() << " of " << expected.size();
      EXPECT_EQ(solid.checker.find_collision().has_value(), !expected.empty());
      for (const collision::Link& link : solid.scene->model().links().subspan(1)) {
        const int index = static_cast<int>(&link - solid.scene->model().links().data());
        ASSERT_TRUE(solid.checker.placement().world_from_link(index).isApprox(
            world_from_node(solid.skeleton, pose, link.node), 1e-12));
      }
    }
  }
}

TEST(CollisionPairs, ALargeSceneVisitsOnlyWhatIsNear) {
  Rig rig;
  for (int index = 0; index < 10'000; ++index) {
    const int row = index / 100;
    rig.graph.nodes.push_back(
        {.name = std::to_string(index),
         .parent_from_joint = shifted(index % 100, row, 0),
         .joint = Joint{.kind = JointKind::kPrismatic, .axis = Eigen::Vector3d::UnitX()},
         .shapes = {{Sphere{0.4}}}});
  }
  SolidRig solid(rig);
  Pose pose = solid.skeleton.rest_pose;
  pose[5050] = 0.15;
  solid.checker.place(pose);
  int visits = 0;
  solid.checker.for_each_near_pair(0.25, {}, [&](collision::Pair) { return ++visits > 0; });
  EXPECT_LT(visits, 25'000);
  EXPECT_NEAR(solid.checker.nearest().value().separation.distance, 0.05, 1e-9);
  pose[5050] = 0.3;
  EXPECT_THAT(solid.colliding_pairs(pose), ElementsAre("5050+5051"));
}

TEST(CollisionPairs, ContactsAreCappedAndSaySo) {
  SolidRig solid({two_link_robot()}, {obstacle("wall", Sphere{1})});
  solid.checker.place(solid.skeleton.rest_pose);
  EXPECT_TRUE(solid.checker.contacts(3).truncated);
  EXPECT_EQ(solid.checker.contacts(3).contacts.size(), 3U);
  EXPECT_FALSE(solid.checker.contacts(4).truncated);
}

}  // namespace
}  // namespace rigcast::test
