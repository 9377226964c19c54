#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/support/errors.h"
#include "tests/unit/common/ik/fixtures.h"

namespace rigcast::test {
namespace {

void append_target(const ik::Goal& goal, std::vector<double>& targets) {
  const auto& pose = std::get<ik::PoseGoal>(goal.kind);
  targets.insert(targets.end(), pose.position->begin(), pose.position->end());
  if (!pose.rotation) return;
  targets.insert(targets.end(), pose.rotation->coeffs().begin(), pose.rotation->coeffs().end());
}

// Rows of pose goals on some nodes, every fifth out of reach, are solved together and one by one.
void expect_independent_rows(const Skeleton& skeleton, const std::vector<int>& nodes, bool seeded) {
  constexpr std::size_t kCount = 21;
  Random random(1);
  std::vector<ik::Problem> problems(kCount, {.options = {.root_motion = true}});
  std::vector<double> targets;
  for (std::size_t row = 0; row < kCount; ++row) {
    const Pose truth = random_pose(random, skeleton);
    for (const int node : nodes) {
      ik::Goal goal = pose_goal_at(skeleton, truth, node);
      if (row % 5 == 4) *std::get<ik::PoseGoal>(goal.kind).position *= 30;
      append_target(goal, targets);
      problems[row].goals.push_back(goal);
    }
  }
  RowBuffers together(skeleton, problems[0], kCount);
  std::vector<double> seeds(seeded ? together.values.size() : 0);
  for (std::size_t at = 0; at < seeds.size(); at += together.width) {
    ik::pack(skeleton, together.joints, random_pose(random, skeleton),
             std::span(seeds).subspan(at));
  }
  ik::Workspace workspace;
  ik::solve_batch(skeleton, problems[0], skeleton.rest_pose, {targets, seeds}, workspace,
                  together.rows());

  const std::size_t target_width = ik::target_width(problems[0]);
  const std::size_t seed_width = seeds.size() / kCount;
  for (std::size_t row = kCount; row-- > 0;) {
    RowBuffers alone(skeleton, problems[0], 1);
    const ik::Batch one{std::span(targets).subspan(row * target_width, target_width),
                        std::span(seeds).subspan(row * seed_width, seed_width)};
    ik::solve_batch(skeleton, problems[0], skeleton.rest_pose, one, workspace, alone.rows());
    EXPECT_EQ(alone.values, together.row(row)) << row;
    EXPECT_EQ(together.outcomes[row] == ik::Outcome::kReached, row % 5 != 4) << row;

    Pose pose = skeleton.rest_pose;
    ik::unpack(skeleton, together.joints, alone.values, pose);
    const ik::GoalResult left = judge(skeleton, pose, problems[row].goals.back());
    EXPECT_NEAR(together.errors[2 * nodes.size() * (row + 1) - 2], left.position_error, 1e-9);
    EXPECT_NEAR(together.errors[2 * nodes.size() * (row + 1) - 1], left.rotation_error_rad, 1e-9);
  }
}

TEST(IkBatch, ARowsAnswerDependsOnNoOtherRow) {
  const Skeleton arm = compile(six_axis_arm());
  const Skeleton body = compile(torso());
  for (const bool seeded : {false, true}) {
    expect_independent_rows(arm, {arm.node_index.at("tip")}, seeded);
    expect_independent_rows(
        body, {body.node_index.at("left_hand"), body.node_index.at("right_hand")}, seeded);
  }
}

TEST(IkBatch, BadRowsAreRefusedByNumberAndCancellingStopsIt) {
  const Skeleton arm = compile(six_axis_arm());
  const ik::Problem problem{{pose_goal_at(arm, arm.rest_pose, 6)}};
  RowBuffers out(arm, problem, 2);
  ik::Workspace workspace;
  const auto solve = [&](const ik::Batch& batch, const ik::Cancelled& cancelled = {}) {
    ik::solve_batch(arm, problem, arm.rest_pose, batch, workspace, out.rows(), cancelled);
  };
  std::vector<double> targets = {0, 0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 1};
  EXPECT_REFUSED(solve({targets}, [] { return true; }), "cancelled");
  EXPECT_REFUSED(solve({std::span(targets).first(13)}), "these goals take 7");
  EXPECT_REFUSED(solve({targets, targets}), "not 2 seeds of 6");
  targets.back() = 0;
  EXPECT_REFUSED(solve({.targets = targets, .first_row = 40}), "row 41: a rotation is a zero");
  targets.front() = std::numeric_limits<double>::infinity();
  EXPECT_REFUSED(solve({targets}), "row 0: a target");
}

// The tip of a two-link arm sweeps an arc, past what its shoulder allows with the elbow one way.
class IkPath : public ::testing::Test {
 protected:
  static constexpr int kSteps = 40;

  ik::PathReport follow(double last_angle_rad, ik::Search search, double max_step_rad = 0.5) {
    std::vector<double> targets;
    for (int step = 0; step < kSteps; ++step) {
      const double angle_rad = last_angle_rad * step / (kSteps - 1);
      targets.insert(targets.end(), {1.6 * std::cos(angle_rad), 1.6 * std::sin(angle_rad), 0});
    }
    problem.options.search = search;
    ik::Workspace workspace;
    return ik::solve_path(arm, problem, Pose{-0.6, 1.2}, {targets, max_step_rad}, workspace,
                          out.rows());
  }
  [[nodiscard]] auto steps_reached() const {
    return std::ranges::count(out.outcomes, ik::Outcome::kReached);
  }

  Skeleton arm = compile(planar_arm(2, {-1.5, 1.5}));
  ik::Problem problem{{position_goal(arm, "tip", {0, 0, 0})}};
  RowBuffers out{arm, problem, kSteps};
};

TEST_F(IkPath, KeepsToOneBranchWhereItCan) {
  EXPECT_TRUE(follow(2, ik::Search::kFastest).breaks.empty());
  EXPECT_EQ(steps_reached(), kSteps);
  for (int step = 0; step < kSteps; ++step) EXPECT_NEAR(out.row(step)[1], 2 * std::acos(0.8), 1e-3);
  EXPECT_EQ(follow(2, ik::Search::kNearest, 0.01).breaks.size(), kSteps - 1);
}

TEST_F(IkPath, ReportsWhereItHadToJump) {
  const ik::PathReport report = follow(-2, ik::Search::kNearest);
  EXPECT_EQ(steps_reached(), kSteps);
  ASSERT_EQ(report.breaks.size(), 1);
  EXPECT_GT(out.row(report.breaks[0] - 1)[1], 0);
  EXPECT_LT(out.row(report.breaks[0])[1], 0);
}

TEST_F(IkPath, ALocalOneFallsShortRatherThanJump) {
  follow(-1.1, ik::Search::kLocal);
  EXPECT_EQ(out.outcomes.back(), ik::Outcome::kBlockedByLimits);
  EXPECT_GT(out.row(kSteps - 1)[1], 0);
}

}  // namespace
}  // namespace rigcast::test
