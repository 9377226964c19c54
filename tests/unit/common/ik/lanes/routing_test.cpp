// The core would answer these requests too, only several times slower. So that no change sends
// them there unnoticed, their answers must be the SIMD solver's own, bit for bit.

#include <gtest/gtest.h>

#include "common/ik/lanes/solver.h"
#include "common/ik/packing.h"
#include "common/wire/geometry.h"
#include "common/wire/ik/ik.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

class ArmRouting : public ::testing::TestWithParam<std::pair<v1::Search, arm::Search>> {
 protected:
  // Read from a message, so that the options are those that a client gets by default.
  ArmRouting() {
    v1::SolveIkRequest request;
    request.set_search(GetParam().first);
    v1::Goal& goal = *request.add_goals();
    goal.set_node("tip");
    wire::write(*wanted.position, *goal.mutable_pose()->mutable_position());
    wire::write(*wanted.rotation, *goal.mutable_pose()->mutable_rotation());
    wire::read_problem(robot, request, seed, problem);
    row = ik::pack_targets(problem);
    target = {{row[0], row[1], row[2]}, {row[3], row[4], row[5], row[6]}};
    const std::vector<int> joints = ik::moving_joints(robot, problem, workspace);
    EXPECT_TRUE(lanes.prepare(robot, seed, {.node = tip}, joints));
  }

  Skeleton robot = compile(six_axis_arm());
  int tip = robot.node_index.at("tip");
  Pose seed = {0.1, 0.4, 0.9, 0.2, 0.7, 0.1};
  ik::PoseGoal wanted =
      std::get<ik::PoseGoal>(pose_goal_at(robot, {0.5, 0.7, 1.2, -0.2, 1, 0.6}, tip).kind);
  ik::Problem problem;
  ik::Workspace workspace;
  std::vector<double> row;
  arm::Target target;
  arm::Solver lanes;
  arm::Options options{.search = GetParam().second, .position_tolerance = 1e-5 * robot.size};
};

TEST_P(ArmRouting, APlainRequestIsAnsweredByTheLanes) {
  Pose expected = seed;
  const arm::Result result = lanes.solve(target, options, expected);
  ASSERT_TRUE(result.reached);
  const ik::Answer answer = ik::solve(robot, problem, seed);
  EXPECT_EQ(answer.pose, expected);
  EXPECT_EQ(answer.iterations, result.iterations);

  // A trace is for the core alone, which shows that the two can be told apart.
  problem.options.trace = true;
  EXPECT_NE(ik::solve(robot, problem, seed).pose, expected);
}

TEST_P(ArmRouting, APlainBatchIsAnsweredByTheLanes) {
  ik::read_targets(row, problem);
  const std::vector<double> read = ik::pack_targets(problem);
  target.rotation = {read[3], read[4], read[5], read[6]};
  Pose expected = seed;
  arm::Result result;
  lanes.solve_batch({&target, 1}, options, expected, {&result, 1});
  RowBuffers buffers(robot, problem, 1);
  ik::solve_batch(robot, problem, seed, {row}, workspace, buffers.rows());
  EXPECT_EQ(buffers.row(0), expected);
}

INSTANTIATE_TEST_SUITE_P(, ArmRouting,
                         ::testing::Values(std::pair(v1::SEARCH_UNSPECIFIED, arm::Search::kNearest),
                                           std::pair(v1::SEARCH_LOCAL, arm::Search::kLocal),
                                           std::pair(v1::SEARCH_FASTEST, arm::Search::kFastest)));

}  // namespace
}  // namespace rigcast::test
