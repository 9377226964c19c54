#include "common/ik/lanes/solver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "common/kinematics/fk.h"
#include "common/kinematics/pose.h"
#include "common/model/rotation.h"
#include "tests/support/each_instruction_set.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

namespace rigcast::test {
namespace {

using arm::Search;
using ArmTest = EachInstructionSet;
FOR_EACH_INSTRUCTION_SET(ArmTest);

// A chain with a goal on its last node, judged by plain FK.
struct Arm {
  explicit Arm(const Rig& rig, arm::Tip wanted = {}) : skeleton(compile(rig)), tip(wanted) {
    tip.node = static_cast<int>(skeleton.nodes.size()) - 1;
    for (int i = 0; i < std::ssize(skeleton.joints); ++i) {
      if (skeleton.joints[i].dofs > 0) joints.push_back(i);
    }
    fits = solver.prepare(skeleton, skeleton.rest_pose, tip, joints);
  }

  [[nodiscard]] arm::Target target_at(const Pose& pose) const {
    const Eigen::Affine3d frame = world_from_node(skeleton, pose, tip.node);
    const Eigen::Vector3d p = frame * Eigen::Vector3d(tip.point_in_node.data());
    const Eigen::Quaterniond q(nearest_rotation(frame.linear()));
    return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
  }

  // The larger of the distance and the angle.
  [[nodiscard]] double miss(const Pose& pose, const arm::Target& target) const {
    const arm::Target got = target_at(pose);
    const double distance =
        (Eigen::Vector3d(got.position.data()) - Eigen::Vector3d(target.position.data())).norm();
    const double angle = Eigen::Quaterniond(got.rotation.data())
                             .angularDistance(Eigen::Quaterniond(target.rotation.data()));
    return std::max(tip.position ? distance : 0, tip.rotation ? angle : 0);
  }

  // Checks what holds for every answer.
  bool solve(const arm::Target& target, const arm::Options& options, Pose& pose) {
    const bool reached = solver.solve(target, options, pose).reached;
    for (const int joint : joints) EXPECT_TRUE(within_limits(skeleton.joints[joint], pose));
    EXPECT_TRUE(!reached || miss(pose, target) <= options.position_tolerance) << miss(pose, target);
    return reached;
  }

  Skeleton skeleton;
  arm::Tip tip;
  std::vector<int> joints;
  arm::Solver solver;
  bool fits = false;
};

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

constexpr arm::Tip kPositionOnly{.rotation = false};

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
    ASSERT_EQ(arm.fits, !arm.joints.empty());
    for (int i = 0; arm.fits && i < 6; ++i, ++asked) {
      Pose pose = random_pose(random, arm.skeleton);
      const arm::Target target = arm.target_at(random_pose(random, arm.skeleton));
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
  ASSERT_TRUE(arm.fits);
  Pose pose = {0, 0, 0};
  EXPECT_TRUE(arm.solve(arm.target_at({1, -2, 0.5}), {}, pose));

  rig.graph.nodes[1].parent_from_joint.scale(Eigen::Vector3d(1, 2, 1));
  EXPECT_FALSE(Arm(rig).fits);
}

TEST_P(ArmTest, NoticesThatAHeldJointHasMoved) {
  Arm arm(planar_chain({{}, {}, {}}));
  for (const double held : {0.4, -1.0}) {
    Pose pose = {0, held, 0};
    ASSERT_TRUE(arm.solver.prepare(arm.skeleton, pose, arm.tip, std::vector{0, 2}));
    EXPECT_TRUE(arm.solve(arm.target_at({1, held, 2}), {}, pose));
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
  EXPECT_TRUE(arm.solve({.rotation = {0, 0, 1, 0}}, {.search = Search::kLocal}, first));
  EXPECT_TRUE(arm.solve({.rotation = {0, 0, -1, 0}}, {.search = Search::kLocal}, second));
  EXPECT_EQ(first, second);
}

TEST_P(ArmTest, BendsAStraightArmTowardAGoalOnItsLine) {
  Arm arm(planar_chain({{-3, 3}, {0, 3}}), kPositionOnly);
  Pose pose = {0, 0};
  EXPECT_TRUE(arm.solve({.position = {1.5, 0, 0}}, {.search = Search::kLocal}, pose));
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
    const arm::Target target = arm.target_at({-2.8 * side, 0.2 * side});
    Pose pose = {2.9 * side, 0};
    EXPECT_TRUE(arm.solve(target, {}, pose));
    EXPECT_NEAR(pose[0], -2.6 * side, 1e-3);
  }
}

TEST_P(ArmTest, DragsAlongALimitWithoutAFlip) {
  Arm arm(planar_chain({{-0.4, 0.4}, {-2, 2}, {-2, 2}}), kPositionOnly);
  Pose pose = {0.3, 0.8, 0.8};
  const arm::Target start = arm.target_at(pose);
  int steps_at_limit = 0;
  for (int step = 1; step <= 600; ++step) {
    const Pose before = pose;
    arm::Target target = start;
    target.position[0] -= 0.002 * step;
    target.position[1] -= 0.0005 * step;
    ASSERT_TRUE(arm.solve(target, {.search = Search::kLocal}, pose)) << step;
    for (int i = 0; i < 3; ++i) ASSERT_NEAR(pose[i], before[i], 0.02);
    steps_at_limit += pose[0] == 0.4 ? 1 : 0;
  }
  EXPECT_GT(steps_at_limit, 10);
}

TEST_P(ArmTest, SettlesStretchedTowardAGoalOutOfReach) {
  Arm arm(planar_chain({{-3, 3}, {-3, 3}, {-3, 3}}), kPositionOnly);
  const arm::Target far{.position = {0, 9, 0}};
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
  std::vector<arm::Target> targets;
  std::vector<double> seeds;
  for (int row = 0; row < 37; ++row) {
    targets.push_back(arm.target_at(random_pose(random, arm.skeleton)));
    if (row % 9 == 0) targets.back().position[0] += 100;
    for (const double value : random_pose(random, arm.skeleton)) seeds.push_back(value);
  }
  const std::size_t width = arm.joints.size();
  for (const Search search : {Search::kLocal, Search::kNearest, Search::kFastest}) {
    const arm::Options options{.search = search, .max_restarts = 40};
    std::vector<double> values = seeds;
    std::vector<arm::Result> results(targets.size());
    Pose first = arm.skeleton.rest_pose;
    arm.solve(targets[1], options, first);
    arm.solver.solve_batch(targets, options, values, results);
    for (std::size_t row = 0; row < targets.size(); ++row) {
      Pose alone(seeds.begin() + row * width, seeds.begin() + (row + 1) * width);
      arm::Result result;
      arm.solver.solve_batch({&targets[row], 1}, options, alone, {&result, 1});
      EXPECT_TRUE(std::equal(alone.begin(), alone.end(), values.begin() + row * width)) << row;
      EXPECT_EQ(results[row].reached, arm.miss(alone, targets[row]) <= 1e-5) << row;
    }
    Pose second = arm.skeleton.rest_pose;
    arm.solve(targets[1], options, second);
    EXPECT_EQ(first, second);
  }
}

TEST_P(ArmTest, StopsWhenCancelledAndCanBeUsedAgain) {
  Arm arm(planar_chain({{}, {}}), kPositionOnly);
  const arm::Options endless{.max_restarts = 1'000'000'000, .cancelled = [] { return true; }};
  Pose pose = {0, 0};
  EXPECT_REFUSED(arm.solver.solve({.position = {9, 0, 0}}, endless, pose), "cancelled");
  EXPECT_TRUE(arm.solve({.position = {1, 1, 0}}, {}, pose));
}

}  // namespace
}  // namespace rigcast::test
