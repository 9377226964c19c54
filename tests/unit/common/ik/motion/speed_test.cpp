#include <gmock/gmock.h>

#include "common/base/error.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

// A planar body on one leg, which must bend for the hand to go far.
Rig standing_figure() {
  Rig rig;
  rig.graph.nodes = {hinge("thigh", "", {0, 0, 0}, 1),
                     hinge("shin", "thigh", {0, 0, -0.4}, 1, {0, 2.5}),
                     hinge("foot", "shin", {0, 0, -0.4}, 1),
                     hinge("upper", "", {0, 0, 0.5}, 1),
                     hinge("fore", "upper", {0, 0, -0.3}, 1, {-2.5, 0}),
                     marker("hand", "fore", {0, 0, -0.3})};
  rig = with_speed_limits(rig, 1);
  add_floating_base(rig);
  return rig;
}

TEST(IkTimeStep, NoJointOfAnyKindPassesItsSpeedLimit) {
  for (int number = 0; number < 90; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    const Skeleton skeleton = compile(with_speed_limits(random_rig(random), 2, 0.5));
    const Pose seed = random_pose(random, skeleton);
    ik::Problem problem{
        .options = {.search = static_cast<ik::Search>(number % 3), .root_motion = true}};
    const double time_step_s = number % 2 == 0 ? 0.01 : 0.3;
    problem.options.time_step_s = time_step_s;
    for (int i = 0; i < 3; ++i) {
      problem.goals.push_back(random_goal_at(random, skeleton, random_pose(random, skeleton)));
      problem.goals.back().priority = i;
    }
    const ik::Answer answer = solve_honestly(skeleton, problem, seed);
    for (const SkeletonJoint& joint : skeleton.joints) {
      Travel travel = travel_between(joint, seed, answer.pose);
      if (joint.leader >= 0) {
        const double moved =
            std::abs(joint.leader_scale * (answer.pose[joint.offset] - seed[joint.offset]));
        (joint.kind == JointKind::kPrismatic ? travel.slide : travel.turn_rad) = moved;
      }
      EXPECT_LE(travel.turn_rad, (1 + 1e-9) * 2 * time_step_s) << joint.name;
      EXPECT_LE(travel.slide, (1 + 1e-9) * 0.5 * time_step_s) << joint.name;
    }
  }
}

TEST(IkTimeStep, AFarTargetIsApproachedAtFullSpeedAndThenReached) {
  const Skeleton arm = compile(with_speed_limits(planar_arm(1), 2));
  const ik::Problem problem{{position_goal(arm, "tip", {std::cos(1.0), std::sin(1.0), 0})},
                            {.time_step_s = 0.05}};
  Follower drag(arm, {0});
  Pose solved = {0};
  for (int step = 1; step < 10; ++step) {
    EXPECT_NEAR(drag.step(problem).pose[0], 0.1 * step, 1e-9);
    const ik::Answer answer = solve_honestly(arm, problem, solved);
    EXPECT_EQ(answer.outcome, ik::Outcome::kBlockedByLimits);
    EXPECT_THAT(answer.blocking_joints, ::testing::ElementsAre(0));
    solved = answer.pose;
    EXPECT_NEAR(solved[0], 0.1 * step, 1e-9);
  }
  EXPECT_EQ(drag.step(problem).outcome, ik::Outcome::kReached);
}

TEST(IkTimeStep, TheFootStaysPlantedWhileTheHandLagsAndNothingChatters) {
  const Skeleton body = compile(standing_figure());
  Pose start = body.rest_pose;
  for (const auto& [name, angle_rad] :
       {std::pair("thigh", -0.4), {"shin", 0.8}, {"foot", -0.4}, {"fore", -1.2}}) {
    start[body.joints[body.joint_index.at(name)].offset] = angle_rad;
  }
  Follower drag(body, start);
  double worst_lag = 0;
  for (int step = 0; step < 600; ++step) {
    const double out = step < 200 ? 1.5 * std::sin(step / 200.0 * std::numbers::pi) : 0;
    ik::Problem problem{
        {pose_goal_at(body, start, body.node_index.at("foot")),
         position_goal(body, "hand",
                       position_of(body, start, "hand") + Eigen::Vector3d(out, 0, 0))},
        {.time_step_s = 0.01}};
    problem.goals[1].priority = 1;
    ASSERT_TRUE(drag.step(problem).goals[0].reached()) << step;
    worst_lag = std::max(worst_lag, drag.answer.goals[1].position_error);
  }
  EXPECT_GT(worst_lag, 0.05);
  EXPECT_EQ(drag.answer.outcome, ik::Outcome::kReached);
  EXPECT_LE(drag.reversals, 10);
  EXPECT_LT(drag.drift_rad(), 0.02);
}

TEST(IkTimeStep, ALowerLevelTakesNothingFromOneThatLags) {
  const Skeleton arm = compile(with_speed_limits(planar_arm(4), 1));
  const Pose seed = {0.3, 0.5, -0.4, 0.6};
  ik::Problem problem{{position_goal(arm, "l3", {1, 2, 0})}, {.time_step_s = 0.02}};
  const double alone = solve_honestly(arm, problem, seed).goals[0].position_error;
  problem.goals.push_back(position_goal(arm, "tip", {3, -1, 0}));
  problem.goals[1].priority = 1;
  const ik::Answer both = solve_honestly(arm, problem, seed);
  EXPECT_LE(both.goals[0].position_error, alone + 1e-8 * arm.size);
  EXPECT_NEAR(both.pose[3], 0.6 - 0.02, 1e-9) << "the last joint is still free to serve it";
}

TEST(IkTimeStep, WithoutSpeedLimitsItChangesNothingAndTheJointsAreNamed) {
  const Skeleton arm = compile(planar_arm(3));
  const ik::Problem problem{{position_goal(arm, "tip", {-1, 1, 0})}, {.time_step_s = 0.01}};
  const ik::Answer answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_EQ(ik::joints_without_speed_limit(arm, answer.joints), answer.joints);
}

TEST(IkTimeStep, OneThatIsNotPositiveIsRefused) {
  const Skeleton arm = compile(planar_arm(1));
  for (const double time_step_s : {0.0, -1.0, kUnbounded, std::nan("")}) {
    EXPECT_THROW(
        ik::solve(arm, {{position_goal(arm, "tip", {0, 1, 0})}, {.time_step_s = time_step_s}},
                  arm.rest_pose),
        Error);
  }
}

}  // namespace
}  // namespace rigcast::test
