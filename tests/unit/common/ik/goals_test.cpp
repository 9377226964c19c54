#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "common/kinematics/fk.h"
#include "common/model/rotation.h"
#include "tests/support/errors.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> names_of(const Skeleton& skeleton, const std::vector<int>& joints) {
  std::vector<std::string> names;
  names.reserve(joints.size());
  for (const int joint : joints) names.push_back(skeleton.joints[joint].name);
  return names;
}

TEST(IkGoals, AFreeAxisIsIgnoredAndSlackIsEnough) {
  const Skeleton arm = compile(planar_arm(3));
  ik::Problem problem{{position_goal(arm, "tip", {1, 1, 40})}};
  auto& goal = std::get<ik::PoseGoal>(problem.goals[0].kind);
  goal.position_slack = {0.5, 0, kUnbounded};
  const ik::Answer answer = solve_honestly(arm, problem, {0.1, 0.1, 0.1});
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  const Eigen::Vector3d tip = position_of(arm, answer.pose, "tip");
  EXPECT_GT(tip.x(), 1.2);
  EXPECT_LE(tip.x(), 1.5 + 1e-4);
  EXPECT_NEAR(tip.y(), 1, 1e-4);
}

TEST(IkGoals, RotationSlackIsAboutTheTargetsOwnAxes) {
  const Skeleton limb = compile(ball_limb());
  const Eigen::Quaterniond target = rotation_from_vector({0.3, 1.2, -0.4});
  const ik::Problem problem{
      {{2, ik::PoseGoal{.rotation = target, .rotation_slack_rad = {0, 0, kUnbounded}}}}};
  const ik::Answer answer = solve_honestly(limb, problem, limb.rest_pose);
  const Eigen::Matrix3d wrist = world_from_node(limb, answer.pose, 2).linear();
  EXPECT_LT((wrist.col(2) - target * Eigen::Vector3d::UnitZ()).norm(), 1e-4);
  EXPECT_GT(target.angularDistance(Eigen::Quaterniond(wrist)), 0.05);
}

TEST(IkGoals, AimingStopsAtTheEdgeOfItsCone) {
  const Skeleton arm = compile(planar_arm(1));
  const ik::Problem problem{
      {{0, ik::AimGoal{.target = {0, 5, 0}, .axis_in_node = {2, 0, 0}, .slack_rad = 0.5}}}};
  const ik::Answer answer = solve_honestly(arm, problem, {0});
  EXPECT_NEAR(answer.pose[0], std::numbers::pi / 2 - 0.5, 1e-4);
}

TEST(IkGoals, AnAxisIsAlignedWithItsOpposite) {
  const Skeleton limb = compile(ball_limb());
  const ik::Problem problem{{{2, ik::AlignGoal{.direction = {0, 0, -1}}}},
                            {.search = ik::Search::kLocal}};
  EXPECT_EQ(solve_honestly(limb, problem, limb.rest_pose).outcome, ik::Outcome::kReached);
}

TEST(IkGoals, APoleSwingsTheElbowToItsSide) {
  const Skeleton limb = compile(ball_limb());
  Pose pose = limb.rest_pose;
  for (const Eigen::Vector3d& side :
       {Eigen::Vector3d(0, 1, 0), Eigen::Vector3d(0, 0, 1), Eigen::Vector3d(0, 0, -1)}) {
    const ik::Problem problem{{position_goal(limb, "wrist", {1.2, 0, 0}),
                               {.node = 1, .kind = ik::PoleGoal{3 * side}, .priority = 1}},
                              {.search = ik::Search::kLocal}};
    const ik::Answer answer = ik::solve(limb, problem, pose);
    pose = answer.pose;
    EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
    EXPECT_LT((position_of(limb, pose, "elbow") - Eigen::Vector3d(0.6, 0, 0) - 0.8 * side).norm(),
              1e-3);
  }
}

TEST(IkGoals, TwoHandsHoldOneBoxWithoutMovingWhatCarriesBoth) {
  const Skeleton body = compile(torso());
  const ik::Goal grip{body.node_index.at("left_hand"),
                      ik::PoseGoal{Eigen::Vector3d(0.2, 0, 0), Eigen::Quaterniond::Identity()},
                      body.node_index.at("right_hand")};
  const ik::Answer answer = solve_honestly(body, {{grip}}, body.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_THAT(names_of(body, answer.joints),
              ElementsAre("left_shoulder", "left_elbow", "left_hand", "right_shoulder",
                          "right_elbow", "right_hand"));
}

TEST(IkJoints, TheRootMovesOnlyWhenAskedOrGivenAGoal) {
  const Skeleton body = compile(torso());
  ik::Problem problem{{position_goal(body, "left_hand", {5, 0, 1})}};
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).outcome, ik::Outcome::kOutOfReach);
  problem.options.root_motion = true;
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).outcome, ik::Outcome::kReached);

  problem = {{position_goal(body, "hips", {500, 0, 1})}};
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).outcome, ik::Outcome::kReached);
  problem.options.root_motion = false;
  EXPECT_TRUE(solve_honestly(body, problem, body.rest_pose).joints.empty());
}

TEST(IkJoints, AFloatingBaseMovesByDefaultAndNothingAboveARootEver) {
  Rig floating = planar_arm(2);
  add_floating_base(floating);
  const Skeleton drone = compile(floating);
  EXPECT_EQ(
      solve_honestly(drone, {{position_goal(drone, "tip", {9, 9, 9})}}, drone.rest_pose).outcome,
      ik::Outcome::kReached);

  Rig riding = torso();
  riding.graph.nodes.front().parent = "turntable";
  riding.graph.nodes.push_back(
      {.name = "turntable", .joint = Joint{.kind = JointKind::kContinuous}});
  const Skeleton rider = compile(riding);
  const ik::Problem problem{{position_goal(rider, "spine", {1, 1, 1})}, {.root_motion = true}};
  EXPECT_THAT(names_of(rider, solve_honestly(rider, problem, rider.rest_pose).joints),
              ElementsAre("hips", "spine"));
}

TEST(IkJoints, LocksAndStopsKeepJointsStill) {
  const Skeleton arm = compile(planar_arm(5));
  ik::Problem problem{{position_goal(arm, "tip", {3, 1, 0})}};
  problem.goals[0].stop_node = arm.node_index.at("l1");
  problem.options.joints = {{.joint = arm.joint_index.at("l3"), .locked = true}};
  const ik::Answer answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_THAT(names_of(arm, answer.joints), ElementsAre("l2", "l4"));
}

TEST(IkJoints, MotionIsSharedInInverseProportionToStiffness) {
  const Skeleton arm = compile(planar_arm(2));
  ik::Problem problem{{{2, ik::PoseGoal{.rotation = rotation_from_vector({0, 0, 0.5})}}}};
  problem.options.joints = {{.joint = 0, .stiffness = 4}};
  const ik::Answer answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_NEAR(answer.pose[0], 0.1, 1e-4);
  EXPECT_NEAR(answer.pose[1], 0.4, 1e-4);
}

TEST(IkJoints, APostureTakesTheFreedomThatIsLeft) {
  const Skeleton arm = compile(planar_arm(2));
  ik::Problem problem{{{2, ik::PoseGoal{.rotation = rotation_from_vector({0, 0, 1})}}}};
  problem.options.posture = {{0, 1}, {2, 0}};
  ik::Answer answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_NEAR(answer.pose[0], 1.5, 1e-4);
  EXPECT_NEAR(answer.pose[1], -0.5, 1e-4);

  problem.options.posture.joints = {0};
  answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_NEAR(answer.pose[0], 2, 1e-4);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);

  problem.goals.clear();
  EXPECT_NEAR(solve_honestly(arm, problem, arm.rest_pose).pose[0], 2, 1e-5);
}

TEST(IkJoints, AKneeWithNoSwingIsAHinge) {
  Rig rig = ball_limb();
  rig.graph.nodes[1].joint->rotation_limits = {Eigen::Vector3d::UnitZ(), 0, {0, 2.5}};
  const Skeleton limb = compile(rig);
  const ik::Problem problem{{position_goal(limb, "wrist", {1.2, 0, 0})},
                            {.search = ik::Search::kLocal}};
  const ik::Answer answer = solve_honestly(limb, problem, limb.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  const Eigen::Vector3d bend = rotation_vector(Eigen::Quaterniond(&answer.pose[4]));
  EXPECT_LT((bend - Eigen::Vector3d(0, 0, 2 * std::acos(0.6))).norm(), 1e-3);
}

TEST(IkPriorities, WeightsCompromiseWherePrioritiesDoNot) {
  const Skeleton arm = compile(planar_arm(3));
  ik::Problem problem{{position_goal(arm, "tip", {1, 1, 0}), position_goal(arm, "tip", {2, 1, 0})}};
  problem.goals[1].weight = 3;
  ik::Answer answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kStalled);
  EXPECT_NEAR(answer.goals[0].position_error, 0.75, 1e-3);

  problem.goals[0].priority = -7;
  answer = solve_honestly(arm, problem, arm.rest_pose);
  EXPECT_TRUE(answer.goals[0].reached());
  EXPECT_EQ(answer.outcome, ik::Outcome::kPriorityConflict);
  EXPECT_NEAR(answer.goals[1].position_error, 1, 1e-3);
}

TEST(IkPriorities, OneHandIsServedWhileTheOtherStrainsAtAHigherGoal) {
  const Skeleton body = compile(torso());
  ik::Problem problem{{position_goal(body, "left_hand", {3, 0, 3})},
                      {.search = ik::Search::kLocal}};
  const ik::Answer alone = solve_honestly(body, problem, body.rest_pose);
  problem.goals.push_back(
      position_goal(body, "right_hand",
                    position_of(body, alone.pose, "right_shoulder") + Eigen::Vector3d(0, 0.4, 0)));
  problem.goals.back().priority = 1;
  const ik::Answer both = solve_honestly(body, problem, body.rest_pose);
  EXPECT_EQ(both.goals[0].outcome, ik::Outcome::kOutOfReach);
  EXPECT_NEAR(both.goals[0].position_error, alone.goals[0].position_error, 1e-6);
  EXPECT_TRUE(both.goals[1].reached());
}

TEST(IkInput, NonsenseIsRefusedByName) {
  Rig rig = planar_arm(2);
  for (Node& node : rig.graph.nodes) node.mass_kg = 0;
  const Skeleton arm = compile(rig);
  const auto solve = [&](const ik::Goal& goal, const ik::Options& options = {}) {
    return ik::solve(arm, {{goal}, options}, arm.rest_pose);
  };
  const ik::Goal sound = position_goal(arm, "tip", {1, 0, 0});
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_REFUSED(ik::solve(arm, {}, arm.rest_pose), "nothing to solve");
  EXPECT_REFUSED(solve({2, ik::PoseGoal{}}), "goal on 'tip': its pose needs a position");
  EXPECT_REFUSED(solve(position_goal(arm, "tip", {nan, 0, 0})), "position");
  EXPECT_REFUSED(solve({2, ik::AlignGoal{.direction = {0, 0, 0}}}), "direction is zero");
  EXPECT_REFUSED(solve({2, ik::PoleGoal{}}), "name the lower node");
  EXPECT_REFUSED(solve({-1, ik::CenterOfMassGoal{}}), "no node there has a mass");
  EXPECT_REFUSED(solve({.node = 0, .kind = sound.kind, .stop_node = 1}), "not an ancestor");
  EXPECT_REFUSED(solve({.node = 2, .kind = sound.kind, .weight = 0}), "weight");
  EXPECT_REFUSED(solve(sound, {.position_tolerance = -1}), "position_tolerance");
  EXPECT_REFUSED(solve(sound, {.max_iterations = ik::kMaxIterations + 1}), "max_iterations");
  EXPECT_REFUSED(solve(sound, {.joints = {{.stiffness = 0}}}), "joint 'l0': stiffness");
  EXPECT_REFUSED(ik::solve(arm, {std::vector(ik::kMaxGoals + 1, sound)}, arm.rest_pose), "goals");
}

}  // namespace
}  // namespace rigcast::test
