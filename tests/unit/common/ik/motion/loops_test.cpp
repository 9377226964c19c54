#include "common/kinematics/loops.h"

#include <gmock/gmock.h>

#include <numbers>

#include "common/base/error.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

// A four-bar linkage with its pivots 3 apart. At rest the crank stands upright, and so does the
// rocker. The crank can turn right round.
Rig four_bar() {
  Rig rig;
  rig.graph.nodes = {hinge("crank", "", {0, 0, 0}, 2), hinge("coupler", "crank", {0, 1, 0}, 2),
                     marker("pen", "coupler", {1.5, 1.5, 0}), hinge("rocker", "", {3, 0, 0}, 2)};
  rig.graph.nodes[1].joint->passive = rig.graph.nodes[3].joint->passive = true;
  rig.graph.loops = {{.name = "pin",
                      .node = "coupler",
                      .other_node = "rocker",
                      .node_from_joint = Eigen::Isometry3d(Eigen::Translation3d(3, 1, 0)),
                      .other_from_joint = Eigen::Isometry3d(Eigen::Translation3d(0, 2, 0))}};
  return rig;
}

// Where the rocker must be, from the two circles that the pin lies on, in the assembly at rest.
double rocker_angle_rad(double crank_rad) {
  const Eigen::Vector2d to_crank(-std::sin(crank_rad) - 3, std::cos(crank_rad));
  const double apart_rad = std::acos((4 + to_crank.squaredNorm() - 10) / (4 * to_crank.norm()));
  return std::atan2(-to_crank.y(), -to_crank.x()) + std::numbers::pi / 2 - apart_rad;
}

class IkLoops : public ::testing::Test {
 protected:
  [[nodiscard]] Pose driven_to(double crank_rad) const {
    Pose pose = {crank_rad, 0, 0};
    ik::close_loops_or_fail(linkage, linkage.rest_pose, std::vector{0}, pose);
    return pose;
  }

  Skeleton linkage = compile(four_bar());
};

TEST_F(IkLoops, SettingTheCrankMovesThePassiveJointsWithoutFlippingTheLinkage) {
  for (const double crank_rad : {0.3, -1.0, 2.0, 3.1, -4.0, 6.0}) {
    const Pose pose = driven_to(crank_rad);
    EXPECT_EQ(pose[0], crank_rad);
    EXPECT_NEAR(pose[2], rocker_angle_rad(crank_rad), 1e-4) << crank_rad;
  }
}

TEST_F(IkLoops, SettingOnlyAPassiveJointMovesTheMotor) {
  Pose pose = {0, 0, 0.2};
  ik::close_loops_or_fail(linkage, linkage.rest_pose, std::vector{2}, pose);
  EXPECT_EQ(pose[2], 0.2);
  EXPECT_NEAR(rocker_angle_rad(pose[0]), 0.2, 1e-4);
}

TEST_F(IkLoops, PassiveValuesGivenWithTheMotorsAreOnlyAGuess) {
  Pose pose = {0.5, 0.1, 0.1};
  ik::close_loops_or_fail(linkage, linkage.rest_pose, std::vector{0, 1, 2}, pose);
  EXPECT_EQ(pose[0], 0.5);
  EXPECT_NEAR(pose[2], rocker_angle_rad(0.5), 1e-4);
}

TEST_F(IkLoops, APoseThatCannotCloseIsRefusedByTheLoopsName) {
  Pose pose = {0, 0, -2};
  EXPECT_THAT([&] { ik::close_loops_or_fail(linkage, linkage.rest_pose, std::vector{2}, pose); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("loop 'pin' cannot close")));
}

TEST_F(IkLoops, EverySearchKeepsItClosedAndAssembledAsItWas) {
  for (int number = 0; number < 36; ++number) {
    SCOPED_TRACE(number);
    const Eigen::Vector3d target = position_of(linkage, driven_to(0.17 * number - 3), "pen");
    const auto search = static_cast<ik::Search>(number % 3);
    const ik::Answer answer = solve_honestly(
        linkage, {{position_goal(linkage, "pen", target)}, {.search = search}}, linkage.rest_pose);
    EXPECT_THAT(answer.joints, ::testing::ElementsAre(0, 1, 2));
    EXPECT_TRUE(open_loops(linkage, answer.pose).empty());
    EXPECT_NEAR(
        std::remainder(answer.pose[2] - rocker_angle_rad(answer.pose[0]), 2 * std::numbers::pi), 0,
        1e-4);
    EXPECT_TRUE(search == ik::Search::kLocal || answer.outcome == ik::Outcome::kReached);
  }
}

TEST_F(IkLoops, AGoalThatOnlyAnOpenLoopCouldMeetIsNotReached) {
  ik::Problem problem{{position_goal(linkage, "pen", position_of(linkage, {0, 0.8, 0}, "pen"))}};
  problem.goals[0].priority = std::numeric_limits<int>::min();
  const ik::Answer answer = solve_honestly(linkage, problem, linkage.rest_pose);
  EXPECT_NE(answer.outcome, ik::Outcome::kReached);
  EXPECT_TRUE(open_loops(linkage, answer.pose).empty());
}

TEST_F(IkLoops, ADragRightRoundKeepsItClosed) {
  Follower drag(linkage, linkage.rest_pose);
  for (int step = 0; step <= 200; ++step) {
    const double crank_rad = 2 * std::numbers::pi * step / 200;
    drag.step(
        {{position_goal(linkage, "coupler", {-std::sin(crank_rad), std::cos(crank_rad), 0})}});
    ASSERT_EQ(drag.answer.outcome, ik::Outcome::kReached) << step;
    ASSERT_NEAR(drag.answer.pose[2], rocker_angle_rad(drag.answer.pose[0]), 1e-4);
  }
}

TEST_F(IkLoops, ALoopLeftOpenIsNeverReachedEvenIfNoGoalTouchesIt) {
  Rig rig = four_bar();
  rig.graph.nodes.push_back(hinge("lever", "", {0, 0, 1}, 2));
  rig.graph.nodes.push_back(marker("knob", "lever", {1, 0, 0}));
  const Skeleton both = compile(rig);
  const ik::Problem problem{{position_goal(both, "knob", {0, 1, 1})}};
  EXPECT_EQ(ik::solve(both, problem, both.rest_pose).outcome, ik::Outcome::kReached);
  const ik::Answer answer = ik::solve(both, problem, Pose{1, 0, 0, 0});
  EXPECT_EQ(answer.outcome, ik::Outcome::kLoopOpen);
  EXPECT_THAT(answer.open_loops, ::testing::ElementsAre(0));
  EXPECT_FALSE(answer.goals[0].reached());
}

TEST_F(IkLoops, TheJacobianOfAWeldMatchesFiniteDifferencesAndItCloses) {
  int closed = 0;
  for (int number = 0; number < 20; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    Rig rig =
        random_rig(random, {.branching = 0, .kinds = {JointKind::kRevolute, JointKind::kBall}});
    const Skeleton open = compile(rig);
    const Eigen::Affine3d n1_from_n11 = seen_from(open, open.rest_pose, 11, 1);
    const Eigen::Isometry3d grip =
        Eigen::Translation3d(random_direction(random)) * random_rotation(random);
    rig.graph.loops = {{.node = "n11",
                        .other_node = "n1",
                        .node_from_joint = grip,
                        .other_from_joint = Eigen::Isometry3d((n1_from_n11 * grip).matrix()),
                        .holds_rotation = true}};
    const Skeleton ring = compile(rig);
    ASSERT_TRUE(open_loops(ring, ring.rest_pose).empty());
    const ik::Problem problem{{pose_goal_at(ring, random_pose(random, ring), 6)},
                              {.search = ik::Search::kLocal}};
    expect_jacobian_matches_differences(ring, problem, random_pose(random, ring));
    const ik::Answer answer = solve_honestly(ring, problem, ring.rest_pose);
    closed += answer.pose != ring.rest_pose && open_loops(ring, answer.pose).empty() ? 1 : 0;
  }
  EXPECT_EQ(closed, 20);
}

}  // namespace
}  // namespace rigcast::test
