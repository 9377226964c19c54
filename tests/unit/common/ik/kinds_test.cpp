// What must hold for every kind of goal. The kinds come from ik::GoalKind, so none can be left out.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "common/ik/packing.h"
#include "tests/support/errors.h"
#include "tests/unit/common/ik/any_goal.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

class IkEveryKind : public ::testing::TestWithParam<std::size_t> {
 protected:
  // Calls `check` with goals of the kind on random rigs, each met by `truth` and not by `seed`.
  template <class Check>
  void for_random_goals(Check check) {
    int made = 0;
    for (int number = 0; number < 40; ++number) {
      SCOPED_TRACE(number);
      random = Random(number);
      skeleton = compile(random_rig(random, {.affine = number % 3 == 0}));
      truth = random_pose(random, skeleton);
      seed = random_pose(random, skeleton);
      const int node = 1 + static_cast<int>(random() % (skeleton.nodes.size() - 1));
      const int reference = number % 4 == 0 ? 0 : -1;
      const auto goal = goal_of_kind_at(GetParam(), random, skeleton, truth, node, reference);
      if (!goal) continue;
      ++made;
      problem = {{*goal}, {.root_motion = true}};
      check(problem.goals.front());
    }
    EXPECT_GE(made, 15);
  }

  Random random;
  Skeleton skeleton;
  Pose truth;
  Pose seed;
  ik::Problem problem;
};

TEST_P(IkEveryKind, ItsJacobianMatchesFiniteDifferencesWithSlackAndWithout) {
  for_random_goals([&](ik::Goal& goal) {
    expect_jacobian_matches_differences(skeleton, problem, seed);
    add_random_slack(random, skeleton.size, goal);
    expect_jacobian_matches_differences(skeleton, problem, seed);
  });
}

TEST_P(IkEveryKind, APoseThatMeetsItIsLeftAlone) {
  for_random_goals([&](const ik::Goal& /*goal*/) {
    const ik::Answer answer = solve_honestly(skeleton, problem, truth);
    EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
    EXPECT_EQ(answer.pose, truth);
  });
}

TEST_P(IkEveryKind, ItsErrorsAreThoseOfThePoseReturned) {
  for_random_goals([&](const ik::Goal& goal) {
    problem.options.max_iterations = 2;
    const ik::Answer answer = solve_honestly(skeleton, problem, seed);
    const ik::GoalResult frozen = errors_on_frozen_pose(skeleton, answer.pose, goal);
    EXPECT_NEAR(answer.goals[0].position_error, frozen.position_error, 1e-8 * skeleton.size);
    EXPECT_NEAR(answer.goals[0].rotation_error_rad, frozen.rotation_error_rad, 1e-8);
  });
}

TEST_P(IkEveryKind, AWorkspacePreparedForOtherTargetsAndSlackGivesTheSameAnswer) {
  for_random_goals([&](ik::Goal& goal) {
    problem.options.max_iterations = 20;
    ik::Workspace workspace;
    ik::Answer answer;
    ik::solve(skeleton, problem, seed, workspace, answer);
    std::vector<double> row = ik::pack_targets(problem);
    ASSERT_EQ(std::ssize(row), ik::target_width(goal));
    for (double& number : row) number += uniform(random, -0.1, 0.1);
    ik::read_targets(row, problem);
    add_random_slack(random, skeleton.size, goal);
    ik::solve(skeleton, problem, seed, workspace, answer);
    EXPECT_EQ(answer.pose, ik::solve(skeleton, problem, seed).pose);
  });
}

TEST_P(IkEveryKind, ATargetThatIsNoNumberIsRefused) {
  for_random_goals([&](ik::Goal& goal) {
    const ik::GoalTargets targets = ik::targets_of(goal);
    ASSERT_TRUE(targets.vector != nullptr || targets.rotation != nullptr);
    (targets.vector != nullptr ? targets.vector->x() : targets.rotation->x()) =
        std::numeric_limits<double>::quiet_NaN();
    EXPECT_THROW(ik::validate(skeleton, problem), Error);
  });
}

INSTANTIATE_TEST_SUITE_P(, IkEveryKind,
                         ::testing::Range(std::size_t{0}, std::variant_size_v<ik::GoalKind>));

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): hiding one is the point.
struct KindWithoutTargets : ik::AimGoal {
  void targets() = delete;
};
struct KindWithoutKey : ik::AimGoal {
  void cache_key() = delete;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)
static_assert(!ik::IsGoalKind<KindWithoutTargets> && !ik::IsGoalKind<KindWithoutKey>);

}  // namespace
}  // namespace rigcast::test
