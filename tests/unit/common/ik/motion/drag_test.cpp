#include <gtest/gtest.h>

#include <numbers>

#include "common/kinematics/fk.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

// Seven joints, so that a position leaves four of them free to drift.
Rig seven_axis_arm() {
  Rig rig;
  rig.graph.nodes = {
      hinge("a0", "", {0, 0, 0.2}, 2, {-3, 3}),    hinge("a1", "a0", {0, 0, 0.1}, 1, {-2, 2}),
      hinge("a2", "a1", {0, 0, 0.2}, 2, {-3, 3}),  hinge("a3", "a2", {0, 0, 0.2}, 1, {-2.5, 2.5}),
      hinge("a4", "a3", {0, 0, 0.2}, 2, {-3, 3}),  hinge("a5", "a4", {0, 0, 0.2}, 1, {-2, 2}),
      hinge("a6", "a5", {0, 0, 0.05}, 2, {-3, 3}), marker("tip", "a6", {0, 0, 0.1})};
  return rig;
}

class IkDrag : public ::testing::Test {
 protected:
  // A point of an ellipse that starts at the tip's home and leads away from the base.
  [[nodiscard]] ik::Problem on_ellipse(double turns, double outward, double sideways) const {
    const double angle_rad = 2 * std::numbers::pi * turns;
    const Eigen::Vector3d offset(outward * (1 - std::cos(angle_rad)),
                                 sideways * std::sin(angle_rad), 0);
    return {{position_goal(arm, "tip", position_of(arm, home, "tip") + offset)}};
  }

  Skeleton arm = compile(seven_axis_arm());
  Pose home = {0, 0.4, 0, 1.5, 0, 0.8, 0};
  Follower drag{arm, home};
};

TEST_F(IkDrag, CirclesAreFollowedExactlyAndLeaveNoDrift) {
  for (int step = 0; step <= 400; ++step) {
    ASSERT_EQ(drag.step(on_ellipse(3 * step / 400.0, 0.08, 0.15)).outcome, ik::Outcome::kReached);
  }
  EXPECT_LT(drag.drift_rad(), 2e-3);
  EXPECT_LT(drag.largest_step_rad, 0.05);
}

TEST_F(IkDrag, GoingOutOfReachAndBackNeitherJumpsNorFlipsTheElbow) {
  double furthest = 0;
  for (int step = 0; step <= 400; ++step) {
    furthest =
        std::max(furthest, drag.step(on_ellipse(step / 400.0, 0.35, 0.2)).goals[0].position_error);
  }
  EXPECT_GT(furthest, 0.2);
  EXPECT_EQ(drag.answer.outcome, ik::Outcome::kReached);
  EXPECT_LT(drag.largest_step_rad, 0.25);
  EXPECT_LT(drag.drift_rad(), 0.01);
  EXPECT_LE(drag.reversals, 2);
}

TEST_F(IkDrag, APathIsAsSmoothAsADrag) {
  std::vector<double> targets;
  for (int step = 0; step <= 400; ++step) {
    for (const double number : ik::pack_targets(on_ellipse(step / 400.0, 0.35, 0.2)))
      targets.push_back(number);
  }
  const ik::Problem problem = on_ellipse(0, 0, 0);
  RowBuffers buffers(arm, problem, 401);
  ik::Workspace workspace;
  const ik::Path path{.targets = targets, .max_step_rad = 0.25};
  EXPECT_TRUE(ik::solve_path(arm, problem, home, path, workspace, buffers.rows()).breaks.empty());
  for (std::size_t i = 0; i < home.size(); ++i) EXPECT_NEAR(buffers.row(400)[i], home[i], 0.01);
}

TEST_F(IkDrag, ALargeStepIsFollowedAtOnceAndSoIsItsReturn) {
  drag.step(on_ellipse(0, 0, 0));
  EXPECT_EQ(drag.step({{position_goal(arm, "tip", {-0.1, 0.5, 0.8})}}).outcome,
            ik::Outcome::kReached);
  EXPECT_EQ(drag.step(on_ellipse(0, 0, 0)).outcome, ik::Outcome::kReached);
  EXPECT_LT(drag.drift_rad(), 0.01);
}

TEST_F(IkDrag, HeldOutOfReachItStretchesAndComesToRest) {
  const ik::Problem far{{position_goal(arm, "tip", {2, 0, 0.3})}};
  EXPECT_EQ(drag.step(far).outcome, ik::Outcome::kOutOfReach);
  EXPECT_NEAR(drag.answer.goals[0].position_error, 2 - 0.95, 1e-3);
  for (int step = 0; step < 50; ++step) drag.step(far);
  drag.largest_step_rad = 0;
  drag.step(far);
  EXPECT_LT(drag.largest_step_rad, 1e-3);
}

TEST_F(IkDrag, AStraightLimbBendsForATargetOnItsOwnLine) {
  Follower straight(arm, arm.rest_pose);
  for (int step = 1; step <= 20; ++step) {
    straight.step({{position_goal(arm, "tip", {0, 0, 1.25 - 0.002 * step})}});
  }
  EXPECT_EQ(straight.answer.outcome, ik::Outcome::kReached);
  EXPECT_LT(straight.largest_step_rad, 0.2);
}

TEST(IkDragCost, ALightFlapDoesNotSwingToShiftTheCentreOfMass) {
  Rig rig;
  rig.graph.nodes = {hinge("upper", "", {0, 0, 0}, 2), hinge("fore", "upper", {0.4, 0, 0}, 2),
                     marker("hand", "fore", {0.4, 0, 0}),
                     hinge("flap", "hand", {0, 0, 0}, 2, {-1.5, 1.5})};
  const auto weigh = [&](int node, double mass_kg, double along) {
    rig.graph.nodes[node].mass_kg = mass_kg;
    rig.graph.nodes[node].center_of_mass = {along, 0, 0};
  };
  weigh(0, 3, 0.2);
  weigh(1, 1, 0.2);
  weigh(3, 0.01, 0.04);
  const Skeleton skeleton = compile(rig);
  const Pose start = {-0.4, 1.1, 0};
  for (const int axis : {0, 1}) {
    const Eigen::Vector3d target =
        position_of(skeleton, start, "hand") + 5e-4 * Eigen::Vector3d::Unit(axis);
    const ik::Problem problem{
        {position_goal(skeleton, "hand", target),
         {.kind = ik::CenterOfMassGoal{center_of(skeleton, start, -1, -1)}, .priority = 1}}};
    ASSERT_GT(std::abs(ik::solve(skeleton, problem, start).pose[2]), 0.3)
        << "a plain solve swings it";
    Follower drag(skeleton, start);
    for (int step = 0; step < 100; ++step) ASSERT_TRUE(drag.step(problem).goals[0].reached());
    EXPECT_LT(drag.drift_rad(), 0.02);
    EXPECT_EQ(drag.answer.goals[1].outcome, ik::Outcome::kPriorityConflict);
  }
}

TEST(IkDragCost, AGoalIsMetAlthoughAnotherOfItsLevelIsFarOutOfReach) {
  const Skeleton body = compile(torso());
  Pose start = body.rest_pose;
  start = ik::solve(body, {{position_goal(body, "right_hand", {-0.5, 0.2, 1.4})}}, start).pose;
  Follower drag(body, start);
  for (int step = 0; step < 100; ++step) {
    ik::Problem problem{{position_goal(body, "left_hand", {3, 0.01 * step, 1.5}),
                         position_goal(body, "right_hand", {-0.5, 0.2, 1.4 + 0.001 * step})}};
    for (ik::Goal& goal : problem.goals) goal.stop_node = body.node_index.at("spine");
    ASSERT_TRUE(drag.step(problem).goals[1].reached()) << step;
  }
}

TEST(IkDragCost, OnRandomRigsAMillimetreNeverMovesAJointFar) {
  for (int number = 0; number < 40; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    const Skeleton skeleton = compile(random_rig(random, {.mimics = 0}));
    const Pose start = random_pose(random, skeleton);
    ik::Problem problem;
    for (int priority = 0; priority < 3; ++priority) {
      problem.goals.push_back(
          pose_goal_at(skeleton, start, static_cast<int>(random() % skeleton.nodes.size())));
      problem.goals.back().priority = priority;
    }
    Follower drag(skeleton, start);
    const Eigen::Vector3d step = 1e-3 * random_direction(random);
    for (int count = 0; count < 30; ++count) {
      *ik::targets_of(problem.goals[number % 3]).vector += step;
      drag.step(problem);
    }
    EXPECT_LT(drag.largest_step_rad, 0.15);
  }
}

TEST(IkNearestTurn, TheDefaultSearchNeverGoesTheLongWayRound) {
  const Skeleton arm = compile(six_axis_arm());
  Random random(1);
  for (int number = 0; number < 400; ++number) {
    ik::Problem problem{{pose_goal_at(arm, random_pose(random, arm), arm.node_index.at("tip"))}};
    problem.options.trace = number % 4 == 0;  // For the core.
    Pose seed = random_pose(random, arm);
    for (double& angle_rad : seed) angle_rad /= 2;
    const ik::Answer answer = ik::solve(arm, problem, seed);
    for (std::size_t i = 0; i < seed.size(); ++i) {
      ASSERT_LE(std::abs(answer.pose[i] - seed[i]), std::numbers::pi) << number;
    }
  }
}

TEST(IkMotionRoot, AGoalAboveItStaysReachedWhenALowerOneIsAddedBelowIt) {
  Rig rig = torso();
  rig.graph.nodes.front().parent = "armature";
  rig.graph.nodes.push_back({.name = "armature", .joint = Joint{.kind = JointKind::kCharacter}});
  const Skeleton body = compile(rig);
  const Eigen::Quaterniond turned(Eigen::AngleAxisd(0.5, Eigen::Vector3d::UnitZ()));
  ik::Problem problem{{{body.node_index.at("armature"), ik::PoseGoal{.rotation = turned}},
                       position_goal(body, "left_hand", {0.4, 0.4, 1.4})}};
  problem.goals[1].priority = 1;
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).outcome, ik::Outcome::kReached);
}

}  // namespace
}  // namespace rigcast::test
