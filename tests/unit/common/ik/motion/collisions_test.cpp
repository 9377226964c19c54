#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "common/ik/core/objective.h"
#include "common/kinematics/fk.h"
#include "tests/unit/common/collision/solids.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

ik::Problem reach_for(const SolidRig& solid, const Eigen::Vector3d& target,
                      ik::Search search = ik::Search::kNearest) {
  return {{position_goal(solid.skeleton, "tip", target)},
          {.search = search, .collisions = solid.scene}};
}

// All beyond x = 2.2 is solid.
collision::Obstacle wall() { return obstacle("wall", Box{{2, 10, 2}}, shifted(3.2, 0, 0)); }

TEST(IkCollisions, ClearanceJacobiansMatchFiniteDifferences) {
  Random random(1);
  for (int number = 0; number < 60; ++number) {
    SCOPED_TRACE(number);
    const Skeleton skeleton = compile(random_rig(random, {.affine = number % 2 == 0}));
    const Pose seed = random_pose(random, skeleton);
    const auto any_node = [&] { return static_cast<int>(random() % skeleton.nodes.size()); };
    std::vector<ik::ClearanceRow> rows;
    rows.reserve(4);
    for (int row = 0; row < 4; ++row) {
      // So far below its plane that the row counts in every pose.
      rows.push_back({any_node(), row == 0 ? -1 : any_node(), random_direction(random),
                      random_direction(random), 300, 1e-3});
    }
    const ik::Problem problem{
        {pose_goal_at(skeleton, seed, rows[0].node), pose_goal_at(skeleton, seed, rows[1].node)}};
    expect_jacobian_matches_differences(skeleton, problem, seed, rows);
  }
}

TEST(IkCollisions, ReachedMeansFreeOnRandomRigs) {
  Random random(2);
  int tried = 0;
  int reached = 0;
  int plain_collides = 0;
  for (int number = 0; number < 200; ++number) {
    SCOPED_TRACE(number);
    RandomRigOptions options{.nodes = 8, .branching = 0.15, .affine = number % 4 == 0};
    if (number % 2 == 1) options.kinds = {JointKind::kRevolute};
    const Rig rig = random_solid_rig(random, options, 0.45);
    const Geometry thing = random_geometry(random, 2);
    SolidRig solid(rig, {obstacle("thing", thing, shifted(1, 0.5, 0))});
    const Pose free = random_pose(random, solid.skeleton);
    const Pose seed = random_pose(random, solid.skeleton);
    ik::Problem problem{
        {position_goal(solid.skeleton, "n7", position_of(solid.skeleton, free, "n7"))},
        {.root_motion = true}};
    // Joints that the goal does not move stay as the seed has them.
    Pose start = free;
    for (const int joint : ik::solve(solid.skeleton, problem, seed).joints)
      blend_joint(solid.skeleton.joints[joint], free, seed, 1, start);
    if (solid.checker.collides(free)) continue;
    plain_collides +=
        solid.checker.collides(ik::solve(solid.skeleton, problem, start).pose) ? 1 : 0;
    problem.options.collisions = solid.scene;
    const ik::Answer answer = ik::solve(solid.skeleton, problem, start);
    ++tried;
    EXPECT_EQ(answer.collides, solid.checker.collides(answer.pose));
    EXPECT_TRUE(!answer.collides || solid.checker.collides(start));
    if (answer.outcome != ik::Outcome::kReached) continue;
    ++reached;
    EXPECT_FALSE(answer.collides);
    expect_honest(solid.skeleton, problem, start, answer);
  }
  EXPECT_GT(plain_collides, 12);
  EXPECT_GE(reached, tried * 96 / 100);
}

TEST(IkCollisions, AGoalInsideAnObstacleGivesAFreePoseBesideItAndNamesThePair) {
  SolidRig solid(solid_arm(3), {wall()});
  for (const ik::Search search : {ik::Search::kLocal, ik::Search::kNearest, ik::Search::kFastest}) {
    const ik::Answer answer =
        ik::solve(solid.skeleton, reach_for(solid, {2.5, 0.4, 0}, search), Pose{1.2, -1, -1});
    EXPECT_EQ(answer.outcome, ik::Outcome::kCollision);
    EXPECT_FALSE(answer.collides || solid.checker.collides(answer.pose));
    EXPECT_NEAR(answer.goals[0].position_error, 0.35, 0.01);
    ASSERT_FALSE(answer.contacts.empty());
    EXPECT_EQ(describe(*solid.scene, answer.contacts[0]), "'l2' and obstacle 'wall'");
  }
  EXPECT_EQ(ik::solve(solid.skeleton, reach_for(solid, {9, 0, 0}), Pose{1.2, -1, -1}).outcome,
            ik::Outcome::kOutOfReach);
}

TEST(IkCollisions, AnElbowGivesWayRatherThanFlips) {
  const Pose seed{0.9, -0.9, -0.9};
  const Skeleton plain = compile(solid_arm(3));
  SolidRig solid(solid_arm(3), {obstacle("post", Sphere{0.1},
                                         Eigen::Translation3d(position_of(plain, seed, "l1")) *
                                             shifted(-0.08, 0.08, 0))});
  ASSERT_TRUE(solid.checker.collides(seed));
  const ik::Answer answer =
      ik::solve(solid.skeleton, reach_for(solid, position_of(plain, seed, "tip")), seed);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_LT((Eigen::Vector3d(answer.pose.data()) - Eigen::Vector3d(seed.data())).norm(), 0.3);
}

TEST(IkCollisions, SolutionsAndBatchesAreFree) {
  SolidRig solid(solid_arm(2), {obstacle("post", Sphere{0.2}, shifted(0.75, 0.66, 0))});
  ik::Problem problem = reach_for(solid, {1.5, 0, 0});
  problem.options.max_solutions = 4;
  const ik::Answer answer = ik::solve(solid.skeleton, problem, Pose{1.5, -1.4});
  ASSERT_EQ(answer.solutions.size(), 1U) << "of the two elbows, one is at the post";
  EXPECT_LT(answer.solutions[0][0], 0);
  EXPECT_EQ(answer.solutions[0], answer.pose);

  const std::vector<double> targets{1.5, 0, 0, 0.75, 0.66, 0, -1, -1, 0};
  RowBuffers buffers(solid.skeleton, problem, 3);
  ik::Workspace workspace;
  ik::solve_batch(solid.skeleton, problem, Pose{1.5, -0.2}, {targets}, workspace, buffers.rows());
  EXPECT_THAT(buffers.outcomes,
              ::testing::ElementsAre(ik::Outcome::kReached, ik::Outcome::kCollision,
                                     ik::Outcome::kReached));
  for (std::size_t row = 0; row < 3; ++row) {
    EXPECT_FALSE(solid.checker.collides(buffers.row(row)));
    // No row depends on the one before, or on what the workspace did.
    EXPECT_EQ(buffers.row(row),
              ik::solve(solid.skeleton, reach_for(solid, Eigen::Vector3d(&targets[3 * row])),
                        Pose{1.5, -0.2})
                  .pose);
  }
}

// A drag whose every step is checked from outside.
class GuardedDrag {
 public:
  GuardedDrag(SolidRig& solid, const Pose& start) : solid_(solid) { answer.pose = start; }

  void step(const ik::Problem& problem) {
    const Pose before = answer.pose;
    const bool was_free = !solid_.checker.collides(before);
    ik::solve_step(solid_.skeleton, problem, before, continuity_, workspace_, answer);
    EXPECT_TRUE(!was_free || solid_.seems_free(before, answer.pose, 20));
    for (std::size_t at = 0; at < before.size(); ++at)
      largest_step = std::max(largest_step, std::abs(answer.pose[at] - before[at]));
  }
  [[nodiscard]] Eigen::Vector3d tip() const {
    return position_of(solid_.skeleton, answer.pose, "tip");
  }

  ik::Answer answer;
  double largest_step = 0;

 private:
  SolidRig& solid_;
  ik::Continuity continuity_;
  ik::Workspace workspace_;
};

TEST(IkCollisions, ADragSlidesAlongAWallAndComesBack) {
  SolidRig solid(solid_arm(3), {wall()});
  const Pose start{1.3, -1.2, -1.1};
  GuardedDrag drag(solid, start);
  const Eigen::Vector3d home = drag.tip();
  int held = 0;
  for (int step = 0; step <= 400; ++step) {
    const double angle = 2 * std::numbers::pi * step / 400;
    const Eigen::Vector3d target =
        home + 0.4 * Eigen::Vector3d(1 - std::cos(angle), std::sin(angle), 0);
    drag.step(reach_for(solid, target));
    if (target.x() < 2.14) {
      EXPECT_EQ(drag.answer.outcome, ik::Outcome::kReached) << step;
    } else if (target.x() > 2.16) {
      ++held;
      EXPECT_EQ(drag.answer.outcome, ik::Outcome::kCollision) << step;
      EXPECT_LT((drag.tip() - Eigen::Vector3d(2.15, target.y(), 0)).norm(), 0.02) << step;
    }
  }
  EXPECT_GT(held, 100);
  EXPECT_LT(drag.largest_step, 0.03);
  EXPECT_LT((Eigen::Vector3d(drag.answer.pose.data()) - Eigen::Vector3d(start.data())).norm(),
            0.02);
}

TEST(IkCollisions, ADragNeverTunnelsHoweverLargeItsStep) {
  Rig rig = flying_ball();
  rig.graph.nodes.push_back({.name = "tip", .parent = "ball"});
  SolidRig solid(rig, {obstacle("sheet", Rectangle{{10, 10}})});
  GuardedDrag drag(solid, ball_at(0, 0, 1));
  for (const double x : {0.0, 1.0, -2.0}) {
    ik::Problem problem = reach_for(solid, {x, 0, -1});
    problem.options.root_motion = true;
    drag.step(problem);
    EXPECT_EQ(drag.answer.outcome, ik::Outcome::kCollision);
    EXPECT_LT((drag.tip() - Eigen::Vector3d(x, 0, 0.1)).norm(), 0.03);
    EXPECT_GT(drag.tip().z(), 0.1);
  }
}

TEST(IkCollisions, ADragThatStartsInCollisionMayComeOutAndNotGoFurtherIn) {
  SolidRig solid(solid_arm(3), {wall()});
  const Pose start =
      ik::solve(solid.skeleton, {{position_goal(solid.skeleton, "tip", {2.18, 0, 0})}},
                Pose{1, -1, -1})
          .pose;
  GuardedDrag drag(solid, start);
  for (int step = 1; step <= 100; ++step) {
    drag.step(reach_for(solid, {2.18 + 0.003 * step, 0.003 * step, 0}));
    ASSERT_LT(drag.tip().x(), 2.18 + 1e-4) << step;
    EXPECT_EQ(drag.answer.outcome, ik::Outcome::kCollision);
  }
  EXPECT_NEAR(drag.tip().y(), 0.3, 0.02) << "it slides";
  for (int step = 1; step <= 100; ++step)
    drag.step(reach_for(solid, {2.48 - 0.005 * step, 0.3, 0}));
  EXPECT_EQ(drag.answer.outcome, ik::Outcome::kReached);
}

TEST(IkCollisions, ATimeStepKeepsItsSpeedLimitsAgainstAWall) {
  SolidRig solid(with_speed_limits(solid_arm(3), 1), {wall()});
  ik::Problem problem = reach_for(solid, {2.8, -0.5, 0});
  problem.options.time_step_s = 0.01;
  Pose pose{1.3, -1.2, -1.1};
  for (int step = 0; step < 200; ++step) {
    const Pose next = ik::solve(solid.skeleton, problem, pose).pose;
    ASSERT_TRUE(solid.seems_free(pose, next, 5));
    ASSERT_LE(
        (Eigen::Vector3d(next.data()) - Eigen::Vector3d(pose.data())).lpNorm<Eigen::Infinity>(),
        0.01 + 1e-12);
    pose = next;
  }
  EXPECT_LT((position_of(solid.skeleton, pose, "tip") - Eigen::Vector3d(2.15, -0.5, 0)).norm(),
            0.02);
}

TEST(IkCollisions, JointsThatAreSetStopShortOfWhatIsInTheWay) {
  SolidRig solid(solid_arm(1), {obstacle("post", Cylinder{0.001, 1}, shifted(0.8, 0, 0))});
  Pose pose{1};
  EXPECT_TRUE(ik::stop_at_collision(*solid.scene, Pose{-1}, pose));
  EXPECT_NEAR(pose[0], -std::asin(0.051 / 0.8), 0.005);
  EXPECT_FALSE(solid.checker.collides(pose));
  pose = {-2};
  EXPECT_FALSE(ik::stop_at_collision(*solid.scene, Pose{-1}, pose));
  EXPECT_EQ(pose[0], -2);
}

}  // namespace
}  // namespace rigcast::test
