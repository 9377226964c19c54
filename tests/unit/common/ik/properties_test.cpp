#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/kinematics/pose.h"
#include "common/simd/instruction_set.h"
#include "tests/unit/common/ik/any_goal.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

// A rig of any joints, at a scale from 0.01 to 100, with goals that one pose meets together.
struct RandomCase {
  explicit RandomCase(int number, int goals = 3) : random(number) {
    const double length = std::pow(10.0, uniform(random, -2, 2));
    skeleton = compile(random_rig(random, {.length = length, .affine = number % 3 == 0}));
    seed = random_pose(random, skeleton);
    problem.options.root_motion = true;

    // The goals are placed twice, the second time for a pose that the moving joints can take.
    const Pose anywhere = random_pose(random, skeleton);
    const Random before_goals = random;
    for (int i = 0; i < goals; ++i) problem.goals.push_back(random_goal_at(random, skeleton, seed));
    ik::Workspace workspace;
    const std::vector<int> joints = ik::moving_joints(skeleton, problem, workspace);
    std::vector<double> row(ik::packed_width(skeleton, joints));
    Pose truth = seed;
    ik::pack(skeleton, joints, anywhere, row);
    ik::unpack(skeleton, joints, row, truth);
    random = before_goals;
    for (ik::Goal& goal : problem.goals) goal = random_goal_at(random, skeleton, truth);
  }

  void add_slack() {
    for (ik::Goal& goal : problem.goals) add_random_slack(random, skeleton.size, goal);
  }

  Random random;
  Skeleton skeleton;
  Pose seed;
  ik::Problem problem;
};

TEST(IkProperties, JacobiansMatchFiniteDifferences) {
  for (int number = 0; number < 150; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number);
    if (number % 2 == 0) given.problem.options.max_turn_rad = 3;
    expect_jacobian_matches_differences(given.skeleton, given.problem, given.seed);
    given.add_slack();
    expect_jacobian_matches_differences(given.skeleton, given.problem, given.seed);
  }
}

TEST(IkProperties, ErrorsBeyondSlackAreTrue) {
  int unmet = 0;
  for (int number = 0; number < 100; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number);
    given.add_slack();
    // Cut short, so that many goals are still outside their slack.
    given.problem.options.max_iterations = number % 2;
    const ik::Answer answer = solve_honestly(given.skeleton, given.problem, given.seed);
    unmet += answer.outcome == ik::Outcome::kReached ? 0 : 1;
  }
  EXPECT_GT(unmet, 30);
}

TEST(IkProperties, ReachableGoalsAreReachedAndNeverCalledOutOfReach) {
  constexpr int kCases = 200;
  int reached = 0;
  for (int number = 0; number < kCases; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number);
    given.problem.options.search = number % 2 == 0 ? ik::Search::kFastest : ik::Search::kNearest;
    const ik::Answer answer = solve_honestly(given.skeleton, given.problem, given.seed);
    reached += answer.outcome == ik::Outcome::kReached ? 1 : 0;
    for (const ik::GoalResult& goal : answer.goals)
      EXPECT_NE(goal.outcome, ik::Outcome::kOutOfReach);
  }
  EXPECT_GE(reached, kCases * 98 / 100);
}

TEST(IkProperties, EveryInstructionSetTakesTheSameStep) {
  for (int number = 0; number < 30; ++number) {
    RandomCase given(number, 1 + number % 5);
    given.problem.options.search = ik::Search::kLocal;
    given.problem.options.max_iterations = 1;
    const ik::Answer best = ik::solve(given.skeleton, given.problem, given.seed);
    for (const simd::InstructionSet& set : simd::instruction_sets()) {
      const simd::ScopedInstructionSet scope(set);
      const ik::Answer answer = solve_honestly(given.skeleton, given.problem, given.seed);
      for (std::size_t i = 0; i < best.pose.size(); ++i) {
        ASSERT_NEAR(answer.pose[i], best.pose[i], 1e-7) << set.name << ", case " << number;
      }
    }
  }
}

TEST(IkProperties, LimitsHoldAndErrorsAreTrueWhateverIsAsked) {
  for (int number = 0; number < 135; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number, 2);
    ik::Options& options = given.problem.options;
    for (int i = 0; i < 3; ++i) {
      given.problem.goals.push_back(
          random_goal_at(given.random, given.skeleton, random_pose(given.random, given.skeleton)));
      given.problem.goals.back().priority = static_cast<int>(given.random() % 3);
      given.problem.goals.back().weight = std::pow(10.0, uniform(given.random, -3, 3));
    }
    options.search = static_cast<ik::Search>(number / 3 % 3);
    options.method = static_cast<ik::Method>(number / 9 % 3);
    options.max_iterations = 60;
    for (const SkeletonJoint& joint : given.skeleton.joints) {
      if (joint.width == 1) given.seed[joint.offset] *= 2;
    }
    solve_honestly(given.skeleton, given.problem, given.seed);
  }
}

TEST(IkProperties, ALowerLevelNeverWorsensAHigherOne) {
  int unmet = 0;
  for (int number = 0; number < 60; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number, 1);
    ik::Problem& problem = given.problem;
    for (int i = 1; i < 6; ++i) {
      problem.goals.push_back(
          random_goal_at(given.random, given.skeleton, random_pose(given.random, given.skeleton)));
      problem.goals.back().priority = i / 2;
    }
    problem.options.search = static_cast<ik::Search>(number / 3 % 3);
    problem.options.max_iterations = 100;
    const ik::Answer all = solve_honestly(given.skeleton, problem, given.seed);

    // Endless slack takes the last level away, and leaves the same joints to those above it.
    ik::Problem upper = problem;
    for (ik::Goal& goal : std::span(upper.goals).last(2)) free_every_axis(goal);
    const ik::Answer without = ik::solve(given.skeleton, upper, given.seed);
    // An error within tolerance stays so. Any other grows by a thousandth of the tolerance at most.
    const auto allowed = [](double before, double tolerance) {
      return before <= tolerance ? tolerance : before + 1e-3 * tolerance;
    };
    for (std::size_t index = 0; index < 4; ++index) {
      const ik::GoalResult& before = without.goals[index];
      const ik::GoalResult& after = all.goals[index];
      unmet += before.reached() ? 0 : 1;
      EXPECT_TRUE(after.reached() || !before.reached());
      EXPECT_LE(after.position_error, allowed(before.position_error, 1e-5 * given.skeleton.size));
      EXPECT_LE(after.rotation_error_rad, allowed(before.rotation_error_rad, 1e-5));
    }
  }
  EXPECT_GT(unmet, 20);
}

TEST(IkProperties, CapsOnMotionHold) {
  for (int number = 0; number < 60; ++number) {
    SCOPED_TRACE(number);
    RandomCase given(number);
    ik::Options& options = given.problem.options;
    options.max_turn_rad = 0.3;
    options.max_slide = 0.01 * given.skeleton.size;
    options.max_iterations = 100;
    const ik::Answer answer = solve_honestly(given.skeleton, given.problem, given.seed);
    for (const int index : answer.joints) {
      const SkeletonJoint& joint = given.skeleton.joints[index];
      const double* from = &given.seed[joint.offset];
      const double* to = &answer.pose[joint.offset];
      const Slice turn = channel_slice(joint, Channel::kRotation);
      for (int i = 0; i < (turn.width > 0 ? turn.offset : joint.width); ++i) {
        const bool slides = turn.width > 0 || joint.kind == JointKind::kPrismatic ||
                            (joint.kind == JointKind::kPlanar && i < 2);
        EXPECT_LE(std::abs(to[i] - from[i]), (1 + 1e-9) * (slides ? options.max_slide : 0.3));
      }
      if (turn.width == 0) continue;
      const Eigen::Quaterniond turned(to + turn.offset);
      EXPECT_LE(turned.angularDistance(Eigen::Quaterniond(from + turn.offset)), 0.3 + 1e-9);
    }
  }
}

TEST(IkProperties, AnAnswerOwesNothingToWhatTheWorkspaceDidBefore) {
  ik::Workspace workspace;
  ik::Answer answer;
  for (int number = 0; number < 40; ++number) {
    RandomCase given(number, 1 + number % 3);
    given.problem.options.max_iterations = 50;
    given.problem.options.root_motion = number % 2 == 0;
    // The same problem from a new seed changes the joints that stay still, too.
    for (int round = 0; round < 3; ++round) {
      const Pose seed = round == 2 ? answer.pose : random_pose(given.random, given.skeleton);
      ik::solve(given.skeleton, given.problem, seed, workspace, answer);
      const ik::Answer fresh = ik::solve(given.skeleton, given.problem, seed);
      EXPECT_EQ(answer.pose, fresh.pose) << number;
      EXPECT_EQ(answer.iterations, fresh.iterations) << number;
    }
  }
}

}  // namespace
}  // namespace rigcast::test
