#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"
#include "tests/support/each_instruction_set.h"
#include "tests/support/errors.h"
#include "tests/unit/common/ik/fixtures.h"
#include "tests/unit/common/ik/lanes/lanes_alone.h"

namespace rigcast::test {
namespace {

using ik::Search;
using ArmTest = EachInstructionSet;
FOR_EACH_INSTRUCTION_SET(ArmTest);

struct ArmTip {
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  bool position = true;
  bool rotation = true;
};

// A chain with a goal on its last node, judged by plain FK.
struct Arm {
  explicit Arm(const Rig& rig, ArmTip wanted = {})
      : skeleton(compile(rig)),
        tip(std::move(wanted)),
        node(static_cast<int>(skeleton.nodes.size()) - 1) {}

  [[nodiscard]] ik::PoseGoal target_at(const Pose& pose) const {
    const Eigen::Affine3d frame = world_from_node(skeleton, pose, node);
    ik::PoseGoal target{.point_in_node = tip.point_in_node};
    if (tip.position) target.position = frame * tip.point_in_node;
    if (tip.rotation) target.rotation = Eigen::Quaterniond(nearest_rotation(frame.linear()));
    return target;
  }

  [[nodiscard]] ik::Problem problem_for(const ik::PoseGoal& target,
                                        ik::Options options = {}) const {
    if (options.position_tolerance == 0) options.position_tolerance = 1e-5;
    return {{{node, target}}, std::move(options)};
  }

  [[nodiscard]] bool fits() const {
    return LanesAlone(skeleton, problem_for(target_at(skeleton.rest_pose)), skeleton.rest_pose)
        .fits;
  }

  // The larger of the distance and the angle.
  [[nodiscard]] double miss(const Pose& pose, const ik::PoseGoal& target) const {
    const ik::GoalResult left = judge(skeleton, pose, {node, target});
    return std::max(left.position_error, left.rotation_error_rad);
  }

  // Checks what holds for every answer, and that the lanes have their part in one that reaches.
  bool solve(const ik::PoseGoal& target, const ik::Options& options, Pose& pose) {
    const ik::Problem problem = problem_for(target, options);
    Pose proposal = pose;
    const bool proposed = LanesAlone(skeleton, problem, pose).propose(proposal).reached();
    ik::solve(skeleton, problem, pose, workspace, answer);
    pose = answer.pose;
    for (const int joint : answer.joints) EXPECT_TRUE(within_limits(skeleton.joints[joint], pose));
    const bool reached = answer.outcome == ik::Outcome::kReached;
    EXPECT_EQ(reached, miss(pose, target) <= problem.options.position_tolerance)
        << miss(pose, target);
    return proposed && reached;
  }

  Skeleton skeleton;
  ArmTip tip;
  int node;
  ik::Workspace workspace;
  ik::Answer answer;
};

ik::PoseGoal at_point(double x, double y) { return {.position = Eigen::Vector3d(x, y, 0)}; }

Rig random_chain(Random& random, int nodes, double length = 1) {
  using enum JointKind;
  return random_rig(random, {.nodes = nodes,
                             .length = length,
                             .branching = 0,
                             .kinds = {kFixed, kRevolute, kRevolute, kContinuous, kPrismatic}});
}

// Links of length 1 along x that turn about z, and a tip.
Rig planar_chain(const std::vector<Range>& limits) {
  Rig rig;
  for (std::size_t i = 0; i <= limits.size(); ++i) {
    Node& node = rig.graph.nodes.emplace_back(Node{.name = std::to_string(i)});
    if (i > 0) node.parent = std::to_string(i - 1);
    if (i > 0) node.parent_from_joint = Eigen::Translation3d(1, 0, 0);
    if (i == limits.size()) break;
    const bool bounded = std::isfinite(limits[i].lower);
    node.joint = {.kind = bounded ? JointKind::kRevolute : JointKind::kContinuous,
                  .limits = {limits[i]}};
  }
  return rig;
}

const ArmTip kPositionOnly{.rotation = false};

TEST_P(ArmTest, ReachesTargetsOnRandomChainsAtAnyScale) {
  Random random(1);
  int asked = 0;
  int reached = 0;
  for (int trial = 0; trial < 90; ++trial) {
    const double length = std::pow(10, uniform(random, -2, 2));
    Arm arm(random_chain(random, 2 + trial % 13, length),
            {.point_in_node = {0.3 * length, 0, -length},
             .position = trial % 3 != 1,
             .rotation = trial % 3 != 2});
    ASSERT_EQ(arm.fits(), arm.skeleton.dofs > 0);
    for (int i = 0; arm.skeleton.dofs > 0 && i < 6; ++i, ++asked) {
      Pose pose = random_pose(random, arm.skeleton);
      const ik::PoseGoal target = arm.target_at(random_pose(random, arm.skeleton));
      reached += arm.solve(target, {.search = i % 2 ? Search::kFastest : Search::kNearest}, pose);
    }
  }
  EXPECT_GE(reached, 0.99 * asked);
}

TEST_P(ArmTest, MeetsTightTolerancesOnALongChain) {
  Random random(2);
  Arm arm(random_chain(random, 300, 0.01));
  Pose pose = arm.skeleton.rest_pose;
  EXPECT_TRUE(arm.solve(arm.target_at(random_pose(random, arm.skeleton)),
                        {.position_tolerance = 1e-11, .rotation_tolerance_rad = 1e-11}, pose));
}

TEST_P(ArmTest, FoldsInUniformScaleAndMirrorsButNotShear) {
  Random random(3);
  Rig rig = planar_chain({{}, {}, {}});
  rig.graph.nodes[1]
      .parent_from_joint.rotate(random_rotation(random))
      .scale(Eigen::Vector3d(2, -2, 2));
  rig.graph.nodes[3].parent_from_joint.scale(Eigen::Vector3d(1, 2, 3));
  Arm arm(rig);
  ASSERT_TRUE(arm.fits());
  Pose pose = {0, 0, 0};
  EXPECT_TRUE(arm.solve(arm.target_at({1, -2, 0.5}), {}, pose));

  rig.graph.nodes[1].parent_from_joint.scale(Eigen::Vector3d(1, 2, 1));
  EXPECT_FALSE(Arm(rig).fits());
}

TEST_P(ArmTest, NoticesThatAHeldJointHasMoved) {
  Arm arm(planar_chain({{}, {}, {}}));
  for (const double held : {0.4, -1.0}) {
    Pose pose = {0, held, 0};
    EXPECT_TRUE(
        arm.solve(arm.target_at({1, held, 2}), {.joints = {{.joint = 1, .locked = true}}}, pose));
    EXPECT_EQ(pose[1], held);
  }
}

TEST_P(ArmTest, KeepsTheTurnNearestTheSeed) {
  Arm arm(planar_chain({{}}));
  for (const Search search : {Search::kLocal, Search::kNearest, Search::kFastest}) {
    for (const double turns : {0, 50}) {
      const double whole = 2 * std::numbers::pi * turns;
      Pose pose = {whole + 3.1};
      EXPECT_TRUE(arm.solve(arm.target_at({3.2}), {.search = search}, pose));
      EXPECT_NEAR(pose[0], whole + 3.2, 1e-5);
    }
  }
}

TEST_P(ArmTest, SolvesAHalfTurnAlikeForBothQuaternions) {
  Arm arm(planar_chain({{}}), {.position = false});
  Pose first = {0};
  Pose second = {0};
  EXPECT_TRUE(
      arm.solve({.rotation = Eigen::Quaterniond(0, 0, 0, 1)}, {.search = Search::kLocal}, first));
  EXPECT_TRUE(
      arm.solve({.rotation = Eigen::Quaterniond(0, 0, 0, -1)}, {.search = Search::kLocal}, second));
  EXPECT_EQ(first, second);
}

TEST_P(ArmTest, BendsAStraightArmTowardAGoalOnItsLine) {
  Arm arm(planar_chain({{-3, 3}, {0, 3}}), kPositionOnly);
  Pose pose = {0, 0};
  EXPECT_TRUE(arm.solve(at_point(1.5, 0), {.search = Search::kLocal}, pose));
}

TEST_P(ArmTest, OnlyASearchWithRestartsGoesRoundALimit) {
  Arm arm(planar_chain({{-3, 3}}), kPositionOnly);
  Pose pose = {7};
  EXPECT_FALSE(arm.solve(arm.target_at({-2.9}), {.search = Search::kLocal}, pose));
  EXPECT_EQ(pose[0], 3);
  EXPECT_TRUE(arm.solve(arm.target_at({-2.9}), {.search = Search::kNearest}, pose));
}

TEST_P(ArmTest, RestartsChooseTheElbowNearestTheSeed) {
  Arm arm(planar_chain({{-3, 3}, {-0.5, 0.5}}), kPositionOnly);
  for (const double side : {1, -1}) {
    // The other answer has the shoulder at -2.6 * side, and the elbow at -0.2 * side.
    const ik::PoseGoal target = arm.target_at({-2.8 * side, 0.2 * side});
    Pose pose = {2.9 * side, 0};
    EXPECT_TRUE(arm.solve(target, {}, pose));
    EXPECT_NEAR(pose[0], -2.6 * side, 1e-3);
  }
}

TEST_P(ArmTest, DragsAlongALimitWithoutAFlip) {
  Arm arm(planar_chain({{-0.4, 0.4}, {-2, 2}, {-2, 2}}), kPositionOnly);
  Pose pose = {0.3, 0.8, 0.8};
  const ik::PoseGoal start = arm.target_at(pose);
  int steps_at_limit = 0;
  for (int step = 1; step <= 600; ++step) {
    const Pose before = pose;
    ik::PoseGoal target = start;
    target.position->x() -= 0.002 * step;
    target.position->y() -= 0.0005 * step;
    ASSERT_TRUE(arm.solve(target, {.search = Search::kLocal}, pose)) << step;
    for (int i = 0; i < 3; ++i) ASSERT_NEAR(pose[i], before[i], 0.02);
    steps_at_limit += pose[0] == 0.4 ? 1 : 0;
  }
  EXPECT_GT(steps_at_limit, 10);
}

TEST_P(ArmTest, SettlesStretchedTowardAGoalOutOfReach) {
  Arm arm(planar_chain({{-3, 3}, {-3, 3}, {-3, 3}}), kPositionOnly);
  const ik::PoseGoal far = at_point(0, 9);
  for (const Search search : {Search::kLocal, Search::kNearest, Search::kFastest}) {
    Pose pose = {-1, 2, 1};
    EXPECT_FALSE(arm.solve(far, {.search = search}, pose));
    EXPECT_NEAR(arm.miss(pose, far), 6, 1e-6);
    const Pose converged = pose;
    for (int again = 0; again < 5; ++again) arm.solve(far, {.search = search}, pose);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(pose[i], converged[i], 1e-3);
  }
}

TEST_P(ArmTest, AnswersDependOnNeitherEarlierSolvesNorOtherRows) {
  Random random(4);
  Arm arm(random_chain(random, 10));
  std::vector<ik::PoseGoal> goals;
  std::vector<double> targets;
  std::vector<double> seeds;
  for (int row = 0; row < 37; ++row) {
    goals.push_back(arm.target_at(random_pose(random, arm.skeleton)));
    if (row % 9 == 0) goals.back().position->x() += 100;
    for (const double value : ik::pack_targets(arm.problem_for(goals.back())))
      targets.push_back(value);
    for (const double value : random_pose(random, arm.skeleton)) seeds.push_back(value);
  }
  const Pose& rest = arm.skeleton.rest_pose;
  for (const Search search : {Search::kLocal, Search::kNearest, Search::kFastest}) {
    const ik::Problem problem = arm.problem_for(goals[0], {.search = search});
    Pose first = rest;
    arm.solve(goals[1], problem.options, first);
    RowBuffers all(arm.skeleton, problem, goals.size());
    ik::solve_batch(arm.skeleton, problem, rest, {targets, seeds}, arm.workspace, all.rows());
    for (std::size_t row = 0; row < goals.size(); ++row) {
      RowBuffers alone(arm.skeleton, problem, 1);
      const ik::Batch one{std::span(targets).subspan(row * 7, 7),
                          std::span(seeds).subspan(row * all.width, all.width)};
      ik::solve_batch(arm.skeleton, problem, rest, one, arm.workspace, alone.rows());
      EXPECT_EQ(alone.values, all.row(row)) << row;
      EXPECT_EQ(all.outcomes[row] == ik::Outcome::kReached,
                arm.miss(alone.values, goals[row]) <= 1e-5)
          << row;
    }
    Pose second = rest;
    arm.solve(goals[1], problem.options, second);
    EXPECT_EQ(first, second);
  }
}

TEST_P(ArmTest, StopsWhenCancelledAndCanBeUsedAgain) {
  const Arm arm(planar_chain(std::vector<Range>(200)), kPositionOnly);
  ik::Problem problem = arm.problem_for(at_point(900, 0));
  Pose pose = arm.skeleton.rest_pose;
  LanesAlone lanes(arm.skeleton, problem, pose);
  EXPECT_REFUSED(lanes.propose(pose, [] { return true; }), "cancelled");
  problem.goals[0].kind = at_point(100, 100);
  EXPECT_TRUE(lanes.propose(pose).reached());
}

TEST_P(ArmTest, KeepsASeedThatReachesToTheLastBit) {
  Arm arm(planar_chain({{}, {}, {}}));
  const Pose seed = {0.1, 0.2, 0.3};
  Pose pose = seed;
  EXPECT_TRUE(arm.solve(arm.target_at(seed), {}, pose));
  EXPECT_EQ(pose, seed);
}

TEST_P(ArmTest, LeavesToTheCoreWhatSinglePrecisionCannotHold) {
  const Arm arm(planar_chain({{}}));
  const double whole = 2 * std::numbers::pi * 1e6;
  const ik::Answer answer =
      solve_honestly(arm.skeleton, arm.problem_for(arm.target_at({0.5})), {whole});
  EXPECT_NEAR(answer.pose[0], whole + 0.5, 1e-5);
}

}  // namespace
}  // namespace rigcast::test
