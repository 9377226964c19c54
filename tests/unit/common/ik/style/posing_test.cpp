#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "common/ik/style/latent_map.h"
#include "tests/support/errors.h"
#include "tests/unit/common/ik/style/motions.h"

namespace rigcast::test {
namespace {

double largest_gap(const Pose& a, const Pose& b) {
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) gap = std::max(gap, std::abs(a[i] - b[i]));
  return gap;
}

// A body whose arms rise together.
class StyledBody : public ::testing::Test {
 protected:
  [[nodiscard]] ik::Goal goal_at(const std::string& node, double lift_rad) const {
    return position_goal(body, node, position_of(body, lifted_arms(body, lift_rad), node));
  }

  [[nodiscard]] double miss(const Pose& pose, const std::string& node, double lift_rad) const {
    return judge(body, pose, goal_at(node, lift_rad)).position_error;
  }

  const Skeleton body = compile(torso());
  const PriorPointer prior = learn(body, lifting_motion(body));
  ik::Problem problem{{goal_at("left_hand", 0.83)}, {.styles = {{prior}}}};
};

TEST_F(StyledBody, JointsWithoutAGoalFollowInEverySearchAndMethod) {
  for (const auto search : {ik::Search::kNearest, ik::Search::kLocal, ik::Search::kFastest}) {
    for (const auto method : {ik::Method::kDampedLeastSquares, ik::Method::kPseudoInverse,
                              ik::Method::kJacobianTranspose}) {
      problem.options.search = search;
      problem.options.method = method;
      const ik::Answer answer = solve_honestly(body, problem, body.rest_pose);
      EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
      EXPECT_LT(miss(answer.pose, "left_elbow", 0.83), 0.01);
      EXPECT_LT(miss(answer.pose, "right_hand", 0.83), 0.02);
    }
  }
}

TEST_F(StyledBody, AGoalAgainstTheStyleIsStillReached) {
  problem.goals.push_back(position_goal(body, "right_hand", {-0.3, -0.3, 1.2}));
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).outcome, ik::Outcome::kReached);
}

TEST_F(StyledBody, PrioritiesHoldAndAGoalOutOfReachGetsAsNearAsWithoutAStyle) {
  problem.goals = {goal_at("left_hand", 0.5), position_goal(body, "right_hand", {-3, 0, 1})};
  problem.goals[1].priority = 1;
  const ik::Answer styled = solve_honestly(body, problem, body.rest_pose);
  problem.options.styles.clear();
  const ik::Answer plain = solve_honestly(body, problem, body.rest_pose);
  EXPECT_TRUE(styled.goals[0].reached());
  EXPECT_FALSE(styled.goals[1].reached());
  EXPECT_NEAR(styled.goals[1].position_error, plain.goals[1].position_error, 1e-3);
}

TEST_F(StyledBody, LocksCapsAndTheRootHold) {
  const int locked = body.joint_index.at("right_elbow");
  problem.options.joints = {{.joint = locked, .locked = true},
                            {.joint = body.joint_index.at("right_shoulder"), .max_turn_rad = 0.1}};
  ik::Answer answer = solve_honestly(body, problem, body.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_THAT(answer.joints,
              ::testing::Each(::testing::AllOf(::testing::Ne(locked), ::testing::Ne(0))));
  EXPECT_LE(rotation_of(body, "right_shoulder", answer.pose)
                .angularDistance(Eigen::Quaterniond::Identity()),
            0.1 + 1e-9);

  problem.options.joints.clear();
  for (int joint = 0; joint < std::ssize(body.joints); ++joint) {
    problem.options.joints.push_back({.joint = joint, .locked = true});
  }
  EXPECT_EQ(solve_honestly(body, problem, body.rest_pose).pose, body.rest_pose);
}

TEST_F(StyledBody, ADragGoesOnFromItsLatentPointWithoutJumps) {
  ik::Answer answer = ik::solve(body, problem, body.rest_pose);
  problem.options.search = ik::Search::kLocal;
  for (int step = 0; step <= 50; ++step) {
    const double lift_rad = 0.83 - 0.01 * step;
    problem.goals = {goal_at("left_hand", lift_rad)};
    problem.options.styles[0].latent = answer.latents[0];
    const Pose before = answer.pose;
    answer = solve_honestly(body, problem, before);
    ASSERT_EQ(answer.outcome, ik::Outcome::kReached);
    ASSERT_LT(largest_gap(answer.pose, before), 0.02) << step;
    ASSERT_LT(miss(answer.pose, "right_hand", lift_rad), 0.02) << step;
  }
}

TEST_F(StyledBody, AHandHeldOutOfReachComesToRest) {
  problem.goals = {position_goal(body, "left_hand", {2, 1, 2})};
  problem.options.search = ik::Search::kLocal;
  ik::Answer answer = ik::solve(body, problem, lifted_arms(body, 0.5));
  Pose before;
  for (int step = 0; step < 60; ++step) {
    problem.options.styles[0].latent = answer.latents[0];
    before = answer.pose;
    answer = solve_honestly(body, problem, before);
  }
  EXPECT_LT(largest_gap(answer.pose, before), 1e-3);
}

TEST_F(StyledBody, AHeldLatentPointGivesItsPose) {
  const std::vector<double> latent = style::latent_at(*prior, {0.3, 0.6});
  problem = {.options = {.styles = {{.prior = prior, .latent = latent, .holds_latent = true}}}};
  const ik::Answer answer = solve_honestly(body, problem, body.rest_pose);
  Pose mean = body.rest_pose;
  style::pose_at(body, *prior, latent, mean);
  EXPECT_EQ(answer.latents[0], latent);
  EXPECT_LT(largest_gap(answer.pose, mean), 1e-6);
}

TEST_F(StyledBody, AnAnswerDependsOnNothingThatWasSolvedBefore) {
  const ik::Answer fresh = ik::solve(body, problem, body.rest_pose);
  ik::Problem other = problem;
  other.goals = {position_goal(body, "left_hand", {2, 1, 2})};
  ik::Workspace workspace;
  ik::Answer answer;
  ik::solve(body, other, lifted_arms(body, 1), workspace, answer);
  ik::solve(body, problem, body.rest_pose, workspace, answer);
  EXPECT_EQ(answer.pose, fresh.pose);
  EXPECT_EQ(answer.latents, fresh.latents);
}

TEST_F(StyledBody, MistakesAreRefused) {
  const auto solving = [&](std::vector<ik::StyleUse> styles) {
    problem.options.styles = std::move(styles);
    return ik::solve(body, problem, body.rest_pose);
  };
  EXPECT_REFUSED(solving({{prior, 0}}), "no style has any weight");
  EXPECT_REFUSED(solving({{prior, -1}}), "weight");
  EXPECT_REFUSED(solving({{prior, 1, {0.5}}}), "the latent point has 1 numbers");
  EXPECT_REFUSED(solving({{prior}, {prior}, {prior}}), "the most is 2");
  EXPECT_REFUSED(solving({{learn(compile(torso()), lifting_motion(body))}}), "not prepared");
}

TEST(StyledFinger, ABlendMovesSteadilyFromOneStyleToTheOther) {
  const Skeleton finger = compile(planar_arm(3, {-3, 3}));
  const PriorPointer stiff = learn(finger, finger_motion(0));
  const PriorPointer hooked = learn(finger, finger_motion(1), {.latent_dimensions = 2});
  ik::Problem problem{{position_goal(finger, "tip", {2, 1.5, 0})}};
  std::vector<double> bends_rad;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    problem.options.styles = {{stiff, 1 - share}, {hooked, share}};
    const ik::Answer answer = solve_honestly(finger, problem, finger.rest_pose);
    EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
    EXPECT_EQ(answer.latents.at(1).size(), 2);
    bends_rad.push_back(answer.pose[2]);
  }
  EXPECT_THAT(bends_rad, ::testing::Pointwise(::testing::DoubleNear(0.12),
                                              std::vector{0.0, 0.25, 0.5, 0.75, 1.0}));
}

TEST(StyledFinger, ANarrowStyleDoesNotDrownABroadOne) {
  const Skeleton finger = compile(planar_arm(3, {-3, 3}));
  style::Sequence broad = finger_motion(1);
  for (int i = 0; i < std::ssize(broad); ++i) broad[i][2] += 0.5 * std::sin(0.47 * i);
  const ik::Problem problem{
      {position_goal(finger, "l2", position_of(finger, {0.1, 1, 0}, "l2"))},
      {.styles = {{learn(finger, finger_motion(0))}, {learn(finger, broad)}}}};
  EXPECT_NEAR(solve_honestly(finger, problem, finger.rest_pose).pose[2], 0.5, 0.1);
}

TEST(StyledFinger, ALimitHoldsWhereTheStyleLiesBeyondIt) {
  const Skeleton finger = compile(planar_arm(3, {-1, 1.6}));
  const ik::Problem problem{{position_goal(finger, "tip", position_of(finger, {0, 1, 1.3}, "tip"))},
                            {.styles = {{learn(finger, finger_motion(2))}}}};
  const ik::Answer answer = solve_honestly(finger, problem, finger.rest_pose);
  EXPECT_EQ(answer.outcome, ik::Outcome::kReached);
  EXPECT_NEAR(answer.pose[2], 1.6, 1e-3);
}

TEST(StyledFinger, ASlideIsLearnedAlikeAtAnyScale) {
  for (const double unit : {0.01, 1.0, 170.0}) {
    Rig rig = planar_arm(3, {-900, 900});
    rig.graph.nodes[2].joint->kind = JointKind::kPrismatic;
    for (Node& node : rig.graph.nodes) node.parent_from_joint.translation() *= unit;
    const Skeleton finger = compile(rig);
    style::Sequence motion = finger_motion(0);
    for (Pose& pose : motion) pose[2] = unit * pose[1];
    ik::Problem problem{{position_goal(finger, "l2", position_of(finger, {0.1, 1.2, 0}, "l2"))},
                        {.styles = {{learn(finger, motion)}}}};
    std::get<ik::PoseGoal>(problem.goals[0].kind).position_slack.z() = kUnbounded;
    const Pose pose = solve_honestly(finger, problem, finger.rest_pose).pose;
    EXPECT_NEAR(pose[2] / unit, 1.2, 0.03) << unit;
  }
}

// The goals are those of a pose that has nothing to do with the style.
TEST(StyledRigs, OfEveryJointReachGoalsOfEveryKindAsOftenAsPlainOnes) {
  constexpr int kCases = 60;
  int plain = 0;
  int styled = 0;
  for (int number = 0; number < kCases; ++number) {
    SCOPED_TRACE(number);
    Random random(number);
    const Skeleton skeleton = compile(random_rig(random, {.affine = number % 3 == 0}));
    const Pose seed = random_pose(random, skeleton);
    const Pose truth = random_pose(random, skeleton);
    ik::Problem problem{.options = {.root_motion = true}};
    for (int priority = 0; priority < 2; ++priority) {
      problem.goals.push_back(random_goal_at(random, skeleton, truth));
      problem.goals.back().priority = priority;
    }
    plain += ik::solve(skeleton, problem, seed).outcome == ik::Outcome::kReached ? 1 : 0;
    problem.options.styles = {
        {learn(skeleton, random_motion(random, skeleton), {.iterations = 9})}};
    styled += solve_honestly(skeleton, problem, seed).outcome == ik::Outcome::kReached ? 1 : 0;
  }
  EXPECT_GT(plain, kCases / 2);
  EXPECT_GE(styled, plain);
}

}  // namespace
}  // namespace rigcast::test
