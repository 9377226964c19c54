#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "common/formats/load_file.h"
#include "common/model/rotation.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

// Asking for a trace keeps a problem from the lanes, so each test runs with them and without.
class IkBothSolvers : public ::testing::TestWithParam<bool> {
 protected:
  static ik::Answer solve(const Skeleton& skeleton, const ik::Goal& goal, const Pose& seed,
                          ik::Search search = ik::Search::kNearest) {
    return solve_honestly(skeleton, {{goal}, {.search = search, .trace = GetParam()}}, seed);
  }
};
INSTANTIATE_TEST_SUITE_P(Traced, IkBothSolvers, ::testing::Bool());

Eigen::Map<const Eigen::VectorXd> as_vector(const std::vector<double>& numbers) {
  return {numbers.data(), std::ssize(numbers)};
}

double largest_change(const Pose& a, const Pose& b) {
  return (as_vector(a) - as_vector(b)).lpNorm<Eigen::Infinity>();
}

TEST_P(IkBothSolvers, HalfATurnIsSolvedAlikeForBothSignsOfTheQuaternion) {
  const Skeleton arm = compile(planar_arm(1));
  const ik::Goal goal{1, ik::PoseGoal{.rotation = Eigen::Quaterniond(0, 0, 0, 1)}};
  const ik::Goal negated{1, ik::PoseGoal{.rotation = Eigen::Quaterniond(0, 0, 0, -1)}};
  const ik::Problem locked{{goal}, {.joints = {{.locked = true}}}};
  EXPECT_DOUBLE_EQ(ik::solve(arm, locked, arm.rest_pose).goals[0].rotation_error_rad,
                   std::numbers::pi);
  const ik::Answer answer = solve(arm, goal, {0}, ik::Search::kLocal);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_EQ(answer.pose, solve(arm, negated, {0}, ik::Search::kLocal).pose);
}

TEST_P(IkBothSolvers, AGoalAtThreeTimesTheReachSettlesWithoutJitter) {
  const Skeleton arm = compile(six_axis_arm());
  const ik::Goal goal = position_goal(arm, "tip", {1.8, 2.4, 0.3});
  for (const ik::Search search : {ik::Search::kLocal, ik::Search::kNearest, ik::Search::kFastest}) {
    Pose pose = arm.rest_pose;
    for (int round = 0; round < 6; ++round) {
      const ik::Answer answer = solve(arm, goal, pose, search);
      EXPECT_EQ(answer.outcome, ik::Outcome::kOutOfReach);
      EXPECT_NEAR(answer.goals[0].position_error, 2, 1e-4);
      EXPECT_LT(round == 0 ? 0 : largest_change(pose, answer.pose), 2e-3);
      pose = answer.pose;
    }
  }
}

TEST_P(IkBothSolvers, AContinuousJointKeepsItsTurns) {
  const Skeleton arm = compile(planar_arm(1));
  for (const ik::Search search : {ik::Search::kLocal, ik::Search::kNearest, ik::Search::kFastest}) {
    EXPECT_NEAR(solve(arm, pose_goal_at(arm, {3.2}, 1), {3.1}, search).pose[0], 3.2, 1e-4);
  }
}

TEST_P(IkBothSolvers, ASeedOutsideTheLimitsIsClampedThenSolved) {
  const Skeleton arm = compile(planar_arm(2, {-1, 1}));
  EXPECT_EQ(solve(arm, pose_goal_at(arm, {0.5, 0.7}, 2), {4, -9}).outcome, ik::Outcome::kReached);
}

TEST_P(IkBothSolvers, DraggingIntoALimitDoesNotFlipAndNamesTheJoint) {
  Rig rig = planar_arm(2, {-3, 3});
  rig.graph.nodes[0].joint->limits[0] = {-0.2, 3};
  const Skeleton arm = compile(rig);
  ik::Answer answer{.pose = {0, 1.2}};
  const Eigen::Vector3d start = position_of(arm, answer.pose, "tip");
  for (int millimetres = 0; millimetres < 800; ++millimetres) {
    const Pose before = answer.pose;
    const Eigen::Vector3d target = start - Eigen::Vector3d(0, 1e-3 * millimetres, 0);
    answer = solve(arm, position_goal(arm, "tip", target), before, ik::Search::kLocal);
    ASSERT_LT(largest_change(before, answer.pose), 0.01) << millimetres;
  }
  EXPECT_EQ(answer.outcome, ik::Outcome::kBlockedByLimits);
  EXPECT_THAT(answer.blocking_joints, ::testing::ElementsAre(0));

  const ik::Goal last = position_goal(arm, "tip", start - Eigen::Vector3d(0, 0.8, 0));
  const ik::Answer flipped = solve(arm, last, answer.pose);
  EXPECT_EQ(flipped.outcome, ik::Outcome::kReached);
  EXPECT_LT(flipped.pose[1], 0);
}

TEST_P(IkBothSolvers, AStraightArmFindsATargetOnItsOwnLine) {
  const Skeleton arm = compile(planar_arm(3));
  for (const double x : {2.99, 1.5, -2.0}) {
    EXPECT_EQ(
        solve(arm, position_goal(arm, "tip", {x, 0, 0}), arm.rest_pose, ik::Search::kLocal).outcome,
        ik::Outcome::kReached)
        << x;
  }
}

TEST_P(IkBothSolvers, ALimbInAHugeSceneSolvesAsItDoesAlone) {
  Rig rig = six_axis_arm();
  const Skeleton alone = compile(rig);
  rig.size = 1e4;
  const Skeleton scene = compile(rig);
  const ik::Problem problem{{pose_goal_at(alone, {0.4, 0.5, 0.9, 0.2, 0.7, 0.1}, 6)},
                            {.position_tolerance = 1e-5, .trace = GetParam()}};
  const ik::Answer answer = solve_honestly(scene, problem, scene.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_EQ(answer.iterations, ik::solve(alone, problem, alone.rest_pose).iterations);
}

TEST(IkSearch, EachMethodReachesAndTracesAFallingError) {
  const Skeleton arm = compile(planar_arm(3));
  std::vector<int> iterations;
  for (const ik::Method method : {ik::Method::kDampedLeastSquares, ik::Method::kPseudoInverse,
                                  ik::Method::kJacobianTranspose}) {
    const ik::Problem problem{{pose_goal_at(arm, {0.9, 0.8, -0.4}, 3)},
                              {.search = ik::Search::kLocal, .method = method, .trace = true}};
    const ik::Answer answer = solve_honestly(arm, problem, {0.3, 0.3, 0.3});
    EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
    EXPECT_EQ(std::ssize(answer.trace), answer.iterations + 1);
    EXPECT_TRUE(std::ranges::is_sorted(answer.trace, std::greater()));
    iterations.push_back(answer.iterations);
  }
  EXPECT_GT(iterations[2], 10 * iterations[0]);
}

TEST(IkSearch, OneStepOfEachMethodIsTheTextbookOne) {
  const Skeleton arm = compile(planar_arm(3));
  const Pose seed = {0.3, 0.6, 0.9};
  const Eigen::Vector3d tip = position_of(arm, seed, "tip");
  const Eigen::Vector2d error(0.02, -0.01);
  Eigen::Matrix<double, 2, 3> jacobian;
  for (int i = 0; i < 3; ++i) {
    const Eigen::Vector3d lever = tip - position_of(arm, seed, arm.nodes[i].name);
    jacobian.col(i) << -lever.y(), lever.x();
  }
  const auto step = [&](ik::Method method) -> Eigen::Vector3d {
    const ik::Problem problem{
        {position_goal(arm, "tip", tip + Eigen::Vector3d(error.x(), error.y(), 0))},
        {.search = ik::Search::kLocal, .method = method, .max_iterations = 1}};
    const ik::Answer answer = solve_honestly(arm, problem, seed);
    EXPECT_EQ(answer.outcome, ik::Outcome::kOutOfIterations);
    return as_vector(answer.pose) - as_vector(seed);
  };
  const Eigen::Vector3d least =
      jacobian.transpose() * (jacobian * jacobian.transpose()).inverse() * error;
  EXPECT_LT((step(ik::Method::kPseudoInverse) - least).norm(), 1e-8);
  const Eigen::Vector3d steepest = (jacobian.transpose() * error).normalized();
  EXPECT_LT((step(ik::Method::kJacobianTranspose).normalized() - steepest).norm(), 1e-8);
}

// Returns how many there are.
int expect_distinct_solutions(const Skeleton& arm, const ik::Goal& goal, const Pose& seed) {
  const ik::Answer answer = solve_honestly(arm, {{goal}, {.max_solutions = 12}}, seed);
  double previous = 0;
  for (const Pose& solution : answer.solutions) {
    EXPECT_LE(judge(arm, solution, goal).position_error, 1e-5 * arm.size);
    EXPECT_LE(judge(arm, solution, goal).rotation_error_rad, 1e-5);
    const double distance = (as_vector(solution) - as_vector(seed)).norm();
    EXPECT_GE(distance, previous);
    previous = distance;
  }
  EXPECT_EQ(answer.solutions.at(0), answer.pose);
  return static_cast<int>(answer.solutions.size());
}

TEST(IkSearch, ASixAxisArmHasEightSolutionsEachAtItsNearestTurn) {
  const Skeleton arm = compile(six_axis_arm());
  const ik::Goal goal = pose_goal_at(arm, {0.4, 0.5, 1.1, 0.2, 0.7, 0.1}, 6);
  const Pose seed = {3, -3, 2, -2, 1, 3};
  EXPECT_EQ(expect_distinct_solutions(arm, goal, seed), 8);

  const auto eight = ik::solve(arm, {{goal}, {.max_solutions = 8}}, seed).solutions;
  for (const Pose& solution : eight) EXPECT_LE(largest_change(solution, seed), std::numbers::pi);
  const auto three = ik::solve(arm, {{goal}, {.max_solutions = 3}}, seed).solutions;
  ASSERT_EQ(three.size(), 3);
  EXPECT_LT(largest_change(three[2], eight[2]), 1e-3);
}

TEST(IkSearch, AUr5HasUpToEightSolutions) {
  SKIP_WITHOUT_DATA();
  const Skeleton arm =
      compile(formats::load_file(
                  data_dir() / "urdf/example-robot-data/robots/ur_description/urdf/ur5_robot.urdf")
                  .rig);
  Random random(1);
  int most = 0;
  for (int round = 0; round < 5; ++round) {
    const ik::Goal goal = pose_goal_at(arm, random_pose(random, arm), arm.node_index.at("tool0"));
    const int count = expect_distinct_solutions(arm, goal, arm.rest_pose);
    EXPECT_EQ(count % 2, 0);
    most = std::max(most, count);
  }
  EXPECT_EQ(most, 8);
}

TEST(IkSearch, AFloatingHumanoidReachesWithHandsAndFeet) {
  SKIP_WITHOUT_DATA();
  Rig rig = formats::load_file(data_dir() / "urdf/kinematics_only/romeo.urdf").rig;
  add_floating_base(rig);
  const Skeleton romeo = compile(rig);
  Random random(1);
  int reached = 0;
  for (int round = 0; round < 50; ++round) {
    const Pose truth = random_pose(random, romeo);
    ik::Problem problem{.options = {.search = ik::Search::kFastest}};
    for (const char* name : {"l_sole", "r_sole", "l_wrist", "r_wrist"}) {
      problem.goals.push_back(pose_goal_at(romeo, truth, romeo.node_index.at(name)));
    }
    reached += solve_honestly(romeo, problem, romeo.rest_pose).outcome == ik::Outcome::kReached;
  }
  EXPECT_GE(reached, 49);
}

TEST(IkSearch, ALongSearchStopsWhenCancelled) {
  const Skeleton arm = compile(planar_arm(3));
  const ik::Problem problem{
      {position_goal(arm, "tip", {1, 1, 0}), position_goal(arm, "tip", {2, 1, 0})},
      {.max_iterations = ik::kMaxIterations}};
  ik::Workspace workspace;
  ik::Answer answer;
  int asked = 0;
  EXPECT_REFUSED(
      ik::solve(arm, problem, arm.rest_pose, workspace, answer, [&] { return ++asked == 3; }),
      "cancelled");
  EXPECT_EQ(asked, 3);
}

}  // namespace
}  // namespace rigcast::test
