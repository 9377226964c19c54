// The core would answer these requests too, only several times slower. So that no change sends
// them there unnoticed, their answers must be the lanes' own, bit for bit.

#include <gtest/gtest.h>

#include "common/ik/packing.h"
#include "common/kinematics/fk.h"
#include "common/wire/geometry.h"
#include "common/wire/ik/ik.h"
#include "tests/unit/common/ik/fixtures.h"
#include "tests/unit/common/ik/lanes/lanes_alone.h"
#include "tests/unit/common/ik/motion/follower.h"

namespace rigcast::test {
namespace {

class LaneRouting : public ::testing::TestWithParam<v1::Search> {
 protected:
  // Read from a message, so that the options are those that a client gets by default.
  LaneRouting() {
    const auto wanted = std::get<ik::PoseGoal>(pose_goal_at(robot, truth, tip).kind);
    v1::SolveIkRequest request;
    request.set_search(GetParam());
    v1::Goal& goal = *request.add_goals();
    goal.set_node("tip");
    wire::write(*wanted.position, *goal.mutable_pose()->mutable_position());
    wire::write(*wanted.rotation, *goal.mutable_pose()->mutable_rotation());
    wire::read_problem(robot, request, seed, problem);
  }

  void expect_answered_by_lanes() {
    LanesAlone lanes(robot, problem, seed);
    ASSERT_TRUE(lanes.fits);
    Pose expected = seed;
    ASSERT_TRUE(lanes.propose(expected).reached());
    const ik::Answer answer = solve_honestly(robot, problem, seed);
    EXPECT_EQ(answer.pose, expected);
    EXPECT_EQ(answer.iterations, lanes.iterations);

    // A trace is for the core alone, which shows that the two can be told apart.
    ik::Problem traced = problem;
    traced.options.trace = true;
    EXPECT_NE(ik::solve(robot, traced, seed).pose, expected);
  }

  Skeleton robot = compile(with_speed_limits(six_axis_arm(), 1));
  int tip = robot.node_index.at("tip");
  Pose seed = {0.1, 0.4, 0.9, 0.2, 0.7, 0.1};
  Pose truth = {0.5, 0.7, 1.2, -0.2, 1, 0.6};
  ik::Problem problem;
};

TEST_P(LaneRouting, APlainRequestIsAnsweredByTheLanes) { expect_answered_by_lanes(); }

TEST_P(LaneRouting, SoIsOneWithSlackAndThenAPosture) {
  std::get<ik::PoseGoal>(problem.goals[0].kind).rotation_slack_rad << 0, 0, kUnbounded;
  expect_answered_by_lanes();
  problem.options.posture = {{5}, truth};
  expect_answered_by_lanes();
}

TEST_P(LaneRouting, SoAreAnAimAndAnAlignment) {
  const Eigen::Affine3d frame = world_from_node(robot, truth, tip);
  problem.goals = {{tip, ik::AimGoal{.target = frame * Eigen::Vector3d(0, 0, 1)}}};
  expect_answered_by_lanes();
  problem.goals = {position_goal(robot, "tip", frame.translation()),
                   {tip, ik::AlignGoal{.direction = frame.linear().col(2)}}};
  expect_answered_by_lanes();
}

TEST_P(LaneRouting, SoIsOneRelativeToALockedJoint) {
  problem.goals = {pose_goal_at(robot, truth, tip, 0)};
  problem.options.joints = {{.joint = 0, .locked = true}};
  expect_answered_by_lanes();
}

TEST_P(LaneRouting, SoIsATimeStepThatIsLongEnough) {
  problem.options.time_step_s = 0.6;
  LanesAlone lanes(robot, problem, seed);
  Pose expected = seed;
  lanes.proposer.propose(problem, ik::Search::kLocal, seed, {}, {}, lanes.iterations)
      .write_answer(expected);
  EXPECT_EQ(solve_honestly(robot, problem, seed).pose, expected);
}

TEST_P(LaneRouting, SoIsABodyWithBallJoints) {
  robot = compile(torso());
  seed = robot.rest_pose;
  problem.options.root_motion = true;
  problem.goals = {
      position_goal(robot, "left_hand",
                    0.8 * position_of(robot, seed, "left_hand") + Eigen::Vector3d(0.1, 0.1, 0.1)),
      position_goal(robot, "right_hand", 0.8 * position_of(robot, seed, "right_hand"))};
  expect_answered_by_lanes();
}

TEST_P(LaneRouting, APlainBatchIsAnsweredByTheLanes) {
  const std::vector<double> row = ik::pack_targets(problem);
  ik::read_targets(row, problem);
  LanesAlone lanes(robot, problem, seed);
  Pose expected = seed;
  lanes.proposer.propose_rows(
      problem, problem.options.search, 1, [&](std::size_t) { return std::span(seed); },
      [&](std::size_t, const ik::lanes::Job& job) { job.write_answer(expected); }, {});
  RowBuffers buffers(robot, problem, 1);
  ik::Workspace workspace;
  ik::solve_batch(robot, problem, seed, {row}, workspace, buffers.rows());
  EXPECT_EQ(buffers.row(0), expected);
}

INSTANTIATE_TEST_SUITE_P(, LaneRouting,
                         ::testing::Values(v1::SEARCH_UNSPECIFIED, v1::SEARCH_LOCAL,
                                           v1::SEARCH_FASTEST));

}  // namespace
}  // namespace rigcast::test
