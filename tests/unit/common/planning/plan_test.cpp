#include "common/planning/plan.h"

#include <gmock/gmock.h>

#include <numeric>

#include "common/kinematics/loops.h"
#include "common/kinematics/pose.h"
#include "common/planning/speeds.h"
#include "tests/support/errors.h"
#include "tests/unit/common/collision/solids.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

using planning::Plan;
using planning::PlanOutcome;

std::vector<int> all_joints(const Skeleton& skeleton) {
  std::vector<int> joints(skeleton.joints.size());
  std::iota(joints.begin(), joints.end(), 0);
  return joints;
}

// Returns its last pose.
Pose expect_sound(SolidRig& solid, const Plan& plan, const Pose& start) {
  EXPECT_EQ(plan.outcome, PlanOutcome::kFound);
  const planning::Waypoints rows = plan.waypoints(solid.skeleton);
  Pose pose = start;
  for (std::size_t row = 0; row < rows.count; ++row) {
    const Pose before = pose;
    rows.read(row, pose);
    EXPECT_TRUE(row > 0 ? plan.times_s[row] > plan.times_s[row - 1] : pose == start);
    EXPECT_TRUE(solid.seems_free(before, pose, 8)) << row;
    EXPECT_TRUE(open_loops(solid.skeleton, pose).empty());
    for (const int joint : plan.joints)
      EXPECT_TRUE(within_limits(solid.skeleton.joints[joint], pose));
  }
  const auto peak = planning::peak_speed(solid.skeleton, rows, plan.times_s);
  EXPECT_FALSE(peak && peak->is_over());
  return pose;
}

collision::Obstacle post_at(double x, double y = 0) {
  return obstacle("post", Cylinder{0.1, 1}, shifted(x, y, 0));
}

TEST(Planning, GoesRoundWhatIsInTheWayAndRepeats) {
  SolidRig solid(with_speed_limits(solid_arm(3), 0.7), {post_at(2.2)});
  const Pose start{-1, 0, 0};
  const Pose goal{1, 0, 0};
  const Plan plan = planning::plan_to_pose(*solid.scene, start, goal, {0, 1, 2}, {});
  EXPECT_EQ(expect_sound(solid, plan, start), goal);
  EXPECT_GT(plan.length_rad, 2.5);
  EXPECT_LT(plan.length_rad, 6);
  EXPECT_EQ(planning::plan_to_pose(*solid.scene, start, goal, {0, 1, 2}, {}).values, plan.values);
  EXPECT_LT(std::abs(plan.values[3] - plan.values[0]) / plan.times_s[1], 0.5)
      << "it sets off gently";
}

TEST(Planning, AFreeStraightWayIsTakenAndUnchangedJointsStayStill) {
  SolidRig solid(solid_arm(3), {post_at(2.9)});
  const Plan straight = planning::plan_to_pose(*solid.scene, {0.5, 0, 0}, {2, 0, 0}, {0, 1, 2}, {});
  EXPECT_EQ(straight.iterations, 0);
  EXPECT_DOUBLE_EQ(straight.length_rad, 1.5);
  const Plan round =
      planning::plan_to_pose(*solid.scene, {-1, 0.1, 0}, {1, -0.1, 0}, {0, 1, 2}, {});
  expect_sound(solid, round, {-1, 0.1, 0});
  for (std::size_t at = 2; at < round.values.size(); at += 3) ASSERT_EQ(round.values[at], 0);
  EXPECT_THAT(planning::plan_to_pose(*solid.scene, {1, 0, 0}, {1, 0, 0}, {0, 1}, {}).times_s,
              ::testing::ElementsAre(0));
}

TEST(Planning, SaysWhyItFails) {
  SolidRig solid(solid_arm(2), {post_at(0.6)});
  const auto plan = [&](const Pose& start, const Pose& goal) {
    return planning::plan_to_pose(*solid.scene, start, goal, {0, 1}, {.max_iterations = 500});
  };
  EXPECT_EQ(plan({0, 0}, {1, 0}).outcome, PlanOutcome::kStartCollides);
  EXPECT_EQ(plan({1, 0}, {0, 0}).outcome, PlanOutcome::kGoalCollides);
  EXPECT_EQ(describe(*solid.scene, plan({1, 0}, {0, 0}).contacts.at(0)),
            "'l0' and obstacle 'post'");
  EXPECT_EQ(plan({-1, 0}, {1, 0}).outcome, PlanOutcome::kNoWayFound);
  EXPECT_EQ(plan({-1, 0}, {1, 0}).iterations, 500);
  EXPECT_REFUSED(plan({1, 0}, {4, 0}), "the goal: ");
  EXPECT_REFUSED(
      planning::plan_to_pose(*solid.scene, {-1, 0}, {1, 0}, {0, 1}, {}, [] { return true; }),
      "cancelled");
}

TEST(Planning, GoesToIkGoalsByAnotherAnswerIfTheNearestIsCutOff) {
  SolidRig solid(solid_arm(2), {post_at(0.6)});
  const auto plan = [&](const Eigen::Vector3d& target) {
    return planning::plan_to_goals(
        {{position_goal(solid.skeleton, "tip", target)}, {.collisions = solid.scene}}, {0.4, 1.6},
        {});
  };
  // The nearest answer has the first link beyond the post.
  const Pose end = expect_sound(solid, plan({1.3, 0.4, 0}), {0.4, 1.6});
  EXPECT_LT((position_of(solid.skeleton, end, "tip") - Eigen::Vector3d(1.3, 0.4, 0)).norm(), 1e-4);
  EXPECT_GT(end[0], 0);
  EXPECT_EQ(plan({0.6, 0, 0}).outcome, PlanOutcome::kGoalCollides);
  EXPECT_EQ(plan({5, 0, 0}).outcome, PlanOutcome::kGoalNotReached);
}

TEST(Planning, ThreadsARodThroughAHoleThatItCannotPassSideways) {
  Rig rig = flying_ball();
  rig.graph.nodes[0].shapes = {{Capsule{0.04, 0.9}}};
  std::vector<collision::Obstacle> wall;
  for (const auto& [y, z] : {std::pair(5.25, 0.0), {-5.25, 0.0}, {0.0, 5.25}, {0.0, -5.25}}) {
    wall.push_back(obstacle("wall", Box{{0.05, 10, 10}}, shifted(0, y, z)));
  }
  SolidRig solid(rig, wall);
  const Plan plan =
      planning::plan_to_pose(*solid.scene, ball_at(-0.7, 0, 0), ball_at(0.7, 0, 0), {0}, {});
  EXPECT_EQ(expect_sound(solid, plan, ball_at(-0.7, 0, 0)), ball_at(0.7, 0, 0));
}

TEST(Planning, EveryMotionOfRandomRigsIsSound) {
  Random random(3);
  int found = 0;
  int detours = 0;
  for (int number = 0; number < 70; ++number) {
    SCOPED_TRACE(number);
    const Rig rig = random_solid_rig(random, {.nodes = 6, .affine = number % 5 == 0}, 0.4);
    const Geometry thing = random_geometry(random, 1.5);
    SolidRig solid(with_speed_limits(rig, 2, 1), {obstacle("thing", thing, shifted(1, 0, 0))});
    const Pose start = random_pose(random, solid.skeleton);
    const Pose goal = random_pose(random, solid.skeleton);
    const Plan plan = planning::plan_to_pose(*solid.scene, start, goal, all_joints(solid.skeleton),
                                             {.max_iterations = 300});
    if (plan.outcome != PlanOutcome::kFound) continue;
    EXPECT_EQ(expect_sound(solid, plan, start), goal);
    ++found;
    detours += solid.seems_free(start, goal, 100) ? 0 : 1;
  }
  EXPECT_GT(found, 25);
  EXPECT_GT(detours, 5);
}

TEST(Planning, AWholePoseMovesOnlyTheLimbsThatDiffer) {
  const Skeleton skeleton = compile(torso());
  Pose goal = skeleton.rest_pose;
  const SkeletonJoint& elbow = skeleton.joints[skeleton.joint_index.at("left_elbow")];
  goal[elbow.offset] += 0.1;
  std::vector<std::string> names;
  for (const int joint : planning::joints_for_whole_pose(skeleton, skeleton.rest_pose, goal))
    names.push_back(skeleton.joints[joint].name);
  EXPECT_THAT(names, ::testing::IsSupersetOf({"spine", "left_shoulder", "left_elbow"}));
  EXPECT_THAT(names, ::testing::Each(
                         ::testing::Not(::testing::AnyOf("hips", ::testing::StartsWith("right")))));
}

}  // namespace
}  // namespace rigcast::test
