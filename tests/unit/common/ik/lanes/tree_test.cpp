#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/formats/load_file.h"
#include "common/ik/packing.h"
#include "tests/support/each_instruction_set.h"
#include "tests/support/paths.h"
#include "tests/unit/common/ik/any_goal.h"
#include "tests/unit/common/ik/fixtures.h"
#include "tests/unit/common/ik/lanes/lanes_alone.h"

namespace rigcast::test {
namespace {

using LaneTreeTest = EachInstructionSet;
FOR_EACH_INSTRUCTION_SET(LaneTreeTest);

// A tree on a fixed and turned base, with goals of the lanes' kinds that `truth` meets.
struct LaneTree {
  explicit LaneTree(int number) : random(number) {
    RandomRigOptions options{.length = std::pow(10.0, uniform(random, -2, 2))};
    std::erase(options.kinds, JointKind::kCharacter);
    Rig rig = random_rig(random, options);
    for (Node& node : rig.graph.nodes) {
      if (node.joint) node.joint->rotation_limits = {};
      if (node.parent.empty()) node.parent = "base";
    }
    rig.graph.nodes.insert(
        rig.graph.nodes.begin(),
        {.name = "base", .parent_from_joint = Eigen::Affine3d(random_rotation(random))});
    skeleton = compile(rig);
    truth = random_pose(random, skeleton);
    problem.options.root_motion = true;
    while (std::ssize(problem.goals) <= number % 3) {
      ik::Goal goal = random_goal_at(random, skeleton, truth);
      if (number % 2 == 0) add_random_slack(random, skeleton.size, goal);
      problem.goals.push_back(goal);
      if (!LanesAlone(skeleton, problem, truth).fits) problem.goals.pop_back();
    }
  }

  // `truth`, with the joints that may move taken from a random pose.
  Pose any_seed() {
    ik::Workspace workspace;
    const std::vector<int> joints = ik::moving_joints(skeleton, problem, workspace);
    std::vector<double> row(ik::packed_width(skeleton, joints));
    Pose seed = truth;
    ik::pack(skeleton, joints, random_pose(random, skeleton), row);
    ik::unpack(skeleton, joints, row, seed);
    return seed;
  }

  Random random;
  Skeleton skeleton;
  Pose truth;
  ik::Problem problem;
};

// The kernel's cost and its slopes, at values that are given as the lanes hold them.
class LaneProbe {
 public:
  LaneProbe(const ik::Objective& objective, const Pose& pose) {
    ik::lanes::TipPose tip;
    EXPECT_TRUE(compiler_.compile(objective, lanes_));
    compiler_.read_settings(objective.problem(), lanes_);
    compiler_.read_targets(objective.problem(), {}, lanes_, tip);
    values.reserve(lanes_.numbers.size());
    for (const ik::lanes::Number& number : compiler_.program().numbers) {
      values.push_back(static_cast<float>(pose[number.pose_offset] * number.per_unit));
    }
  }

  float cost() {
    for (std::size_t i = 0; i < values.size(); ++i) lanes_.numbers[i].value.lane[0] = values[i];
    lanes_.begin(0, ik::lanes::Attempt::kMonotone);
    ik::lanes::choose_kernel().advance(compiler_.program(), 1, lanes_);
    return lanes_.cost.lane[0];
  }

  // -2 J' e.
  std::vector<double> slopes() {
    cost();
    // The kernel has normalised any quaternion, and the slopes are for those values.
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = lanes_.numbers[i].value.lane[0];
    const ik::lanes::Program& program = compiler_.program();
    std::vector<double> found(values.size());
    for (std::size_t index = 0; index < program.effectors.size(); ++index) {
      const ik::lanes::Effector& effector = program.effectors[index];
      for (int column = effector.first_column; column < effector.end_column; ++column) {
        for (int k = 0; k < 6; ++k) {
          found[program.columns[column].number] -=
              2 * lanes_.columns[column][k].lane[0] * lanes_.effectors[index].error[k].lane[0];
        }
      }
    }
    return found;
  }

  std::vector<float> values;

 private:
  ik::lanes::Compiler compiler_;
  ik::lanes::Lanes lanes_;
};

// A row of the lanes' Jacobian need not be its error's derivative, so long as J' e is the cost's.
TEST_P(LaneTreeTest, SlopesMatchFiniteDifferences) {
  constexpr float kStep = 1e-3F;
  int steep = 0;
  for (int number = 0; number < 120; ++number) {
    SCOPED_TRACE(number);
    LaneTree given(number);
    const LanesAlone lanes(given.skeleton, given.problem, given.truth);
    LaneProbe probe(lanes.objective, given.truth);
    EXPECT_LT(probe.cost(), 1e-9);
    for (float& value : probe.values)
      value += static_cast<float>(uniform(given.random, -0.15, 0.15));
    const std::vector<double> slopes = probe.slopes();
    const double steepest =
        std::abs(std::ranges::max(slopes, {}, [](double x) { return std::abs(x); }));
    steep += steepest > 0.1 ? 1 : 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      const float value = probe.values[i];
      probe.values[i] = value + kStep;
      const double above = probe.cost();
      probe.values[i] = value - kStep;
      const double below = probe.cost();
      probe.values[i] = value;
      EXPECT_NEAR((above - below) / (2 * kStep), slopes[i], 1e-3 + 5e-3 * steepest) << i;
    }
  }
  EXPECT_GT(steep, 60);
}

TEST_P(LaneTreeTest, ProposalsMeetTheGoalsByPlainFk) {
  constexpr int kCases = 150;
  int met = 0;
  for (int number = 0; number < kCases; ++number) {
    SCOPED_TRACE(number);
    LaneTree given(number);
    given.problem.options.search = number % 4 < 2 ? ik::Search::kNearest : ik::Search::kFastest;
    const Pose seed = given.any_seed();
    Pose pose = seed;
    LanesAlone(given.skeleton, given.problem, seed).propose(pose);
    met += std::ranges::all_of(given.problem.goals, [&](const ik::Goal& goal) {
      const ik::GoalResult left = judge(given.skeleton, pose, goal);
      return left.position_error <= 1e-5 * given.skeleton.size && left.rotation_error_rad <= 1e-5;
    });
    EXPECT_EQ(solve_honestly(given.skeleton, given.problem, seed).outcome, ik::Outcome::kReached);
  }
  EXPECT_GE(met, kCases * 9 / 10);
}

// From a seed this near, one least-squares step is nearly all there is, however it is worked out.
TEST_P(LaneTreeTest, AShortStepIsTheCoresOwn) {
  const Skeleton body = compile(torso());
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const Pose seed = random_pose(random, body);
    ik::Problem problem{.options = {.search = ik::Search::kLocal, .root_motion = round % 2 == 0}};
    problem.options.joints = {{.joint = body.joint_index.at("spine"), .stiffness = 4}};
    for (const char* hand : {"left_hand", "right_hand"}) {
      const Eigen::Vector3d shift = random_rotation(random) * Eigen::Vector3d(1e-3, 0, 0);
      problem.goals.push_back(position_goal(body, hand, position_of(body, seed, hand) + shift));
    }
    Pose proposal = seed;
    ASSERT_TRUE(LanesAlone(body, problem, seed).propose(proposal).reached());
    problem.options.trace = true;
    const Pose plain = ik::solve(body, problem, seed).pose;
    for (std::size_t i = 0; i < seed.size(); ++i) EXPECT_NEAR(proposal[i], plain[i], 5e-5) << round;
  }
}

TEST_P(LaneTreeTest, ThePostureIsLeftWhereTheCoreCannotBetterIt) {
  const Skeleton chain = compile(planar_arm(5, {-2, 2}));
  const Skeleton limb = compile(ball_limb());
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const Skeleton& rig = round % 2 == 0 ? chain : limb;
    const Pose seed = random_pose(random, rig);
    const std::string tip = rig.nodes.back().name;
    ik::Problem problem{{position_goal(rig, tip, position_of(rig, seed, tip))}};
    ik::Workspace workspace;
    problem.options.posture = {ik::moving_joints(rig, problem, workspace),
                               random_pose(random, rig)};
    Pose proposal = seed;
    LanesAlone lanes(rig, problem, seed);
    ASSERT_EQ(lanes.propose(proposal).verdict(), ik::lanes::Job::Verdict::kPosed) << round;
    problem.options.trace = true;
    const Pose plain = ik::solve(rig, problem, proposal).pose;
    for (std::size_t i = 0; i < seed.size(); ++i) EXPECT_NEAR(proposal[i], plain[i], 3e-3) << round;
  }
}

TEST(LaneTrees, AWarmWorkspaceNoticesANewPostureAxisAndSlack) {
  const Skeleton arm = compile(six_axis_arm());
  ik::Workspace workspace;
  ik::Answer answer;
  Random random(1);
  for (int round = 0; round < 8; ++round) {
    const ik::AlignGoal align{.axis_in_node = Eigen::Vector3d::Unit(round % 3),
                              .slack_rad = 0.1 * (round % 2)};
    const ik::Problem problem{
        {{arm.node_index.at("tip"), align}},
        {.posture = {{0, 1, 2}, random_pose(random, arm)}, .trace = round >= 4}};
    ik::solve(arm, problem, arm.rest_pose, workspace, answer);
    EXPECT_EQ(answer.pose, solve_honestly(arm, problem, arm.rest_pose).pose) << round;
  }
}

TEST(LaneTrees, TheNearestSearchJumpsOnlyWhereALocalOneFails) {
  int compared = 0;
  for (int number = 0; number < 300; ++number) {
    LaneTree given(3 * number + 2);
    const Pose seed = given.any_seed();
    const ik::Answer nearest = ik::solve(given.skeleton, given.problem, seed);
    LanesAlone lanes(given.skeleton, given.problem, seed);
    Pose proposal = seed;
    if (!lanes.propose(proposal).reached_by_restart() || lanes.proposer.is_arm()) continue;
    given.problem.options.search = ik::Search::kLocal;
    given.problem.options.trace = true;
    const ik::Answer local = ik::solve(given.skeleton, given.problem, seed);
    if (local.outcome != ik::Outcome::kReached) continue;
    EXPECT_EQ(nearest.pose, local.pose) << number;
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

TEST(LaneTrees, ARowOfABatchAlsoJumpsOnlyWhereALocalSearchFails) {
  int compared = 0;
  for (int number = 0; number < 300; ++number) {
    LaneTree given(3 * number + 2);
    const Pose seed = given.any_seed();
    const std::vector<double> targets = ik::pack_targets(given.problem);
    ik::read_targets(targets, given.problem);
    LanesAlone lanes(given.skeleton, given.problem, seed);
    Pose proposal = seed;
    if (!lanes.propose(proposal).reached_by_restart() || lanes.proposer.is_arm()) continue;
    RowBuffers buffers(given.skeleton, given.problem, 1);
    ik::Workspace workspace;
    ik::solve_batch(given.skeleton, given.problem, seed, {targets}, workspace, buffers.rows());
    given.problem.options.search = ik::Search::kLocal;
    given.problem.options.trace = true;
    const ik::Answer local = ik::solve(given.skeleton, given.problem, seed);
    if (local.outcome != ik::Outcome::kReached) continue;
    std::vector<double> expected(ik::packed_width(given.skeleton, local.joints));
    ik::pack(given.skeleton, local.joints, local.pose, expected);
    EXPECT_EQ(buffers.row(0), expected) << number;
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

// The core's own search, which a trace asks for, is the measure of how near the hand can get.
void expect_good_compromise(const Skeleton& body, ik::Problem problem, const Pose& seed) {
  const ik::Answer quick = solve_honestly(body, problem, seed);
  for (std::size_t i = 0; i + 1 < problem.goals.size(); ++i) EXPECT_TRUE(quick.goals[i].reached());
  EXPECT_EQ(quick.outcome, ik::Outcome::kPriorityConflict);
  const ik::Answer again = solve_honestly(body, problem, quick.pose);
  EXPECT_LE(again.goals.back().position_error, quick.goals.back().position_error);

  problem.options.trace = true;
  const ik::Answer slow = ik::solve(body, problem, seed);
  EXPECT_LT(quick.goals.back().position_error, 1.01 * slow.goals.back().position_error);
  EXPECT_LT(quick.iterations, slow.iterations / 4);
}

TEST_P(LaneTreeTest, AHandOutOfReachGetsAsNearAsTheOtherLetsIt) {
  const Skeleton body = compile(torso());
  ik::Problem problem{{pose_goal_at(body, body.rest_pose, body.node_index.at("left_hand")),
                       position_goal(body, "right_hand", {3, 4, 5})},
                      {.root_motion = true}};
  problem.goals.back().priority = 1;
  expect_good_compromise(body, problem, body.rest_pose);
}

TEST_P(LaneTreeTest, SoDoesAHumanoidsWithItsFeetPlanted) {
  SKIP_WITHOUT_DATA();
  Rig rig = formats::load_file(data_dir() / "urdf/kinematics_only/romeo.urdf").rig;
  add_floating_base(rig);
  const Skeleton romeo = compile(rig);
  const ik::Problem problem{{pose_goal_at(romeo, romeo.rest_pose, romeo.node_index.at("l_sole")),
                             pose_goal_at(romeo, romeo.rest_pose, romeo.node_index.at("r_sole")),
                             {.node = romeo.node_index.at("r_wrist"),
                              .kind = ik::PoseGoal{Eigen::Vector3d(3, 0, 0)},
                              .priority = 1}}};
  expect_good_compromise(romeo, problem, romeo.rest_pose);
}

TEST_P(LaneTreeTest, AHandThatFollowsATargetOutOfReachNeitherSticksNorJumps) {
  const Skeleton body = compile(torso());
  ik::Problem problem{{pose_goal_at(body, body.rest_pose, body.node_index.at("left_hand")),
                       position_goal(body, "right_hand", {3, 4, 5})},
                      {.root_motion = true}};
  problem.goals.back().priority = 1;
  Pose pose = ik::solve(body, problem, body.rest_pose).pose;
  for (int step = 0; step < 30; ++step) {
    std::get<ik::PoseGoal>(problem.goals.front().kind).position->x() += 1e-3;
    std::get<ik::PoseGoal>(problem.goals.back().kind).position->x() += 0.02;
    const Pose next = solve_honestly(body, problem, pose).pose;
    const auto numbers = [](const Pose& of) {
      return Eigen::VectorXd::Map(of.data(), std::ssize(of));
    };
    EXPECT_LT((numbers(next) - numbers(pose)).lpNorm<Eigen::Infinity>(), 0.2) << step;
    EXPECT_NE(next, pose) << step;
    pose = next;
  }
}

TEST_P(LaneTreeTest, AnElbowThatCanBePlacedBelowItsHandIsNotGivenUp) {
  SKIP_WITHOUT_DATA();
  const Skeleton baxter =
      compile(formats::load_file(data_dir() / "urdf/kinematics_only/baxter.urdf").rig);
  const int elbow = baxter.node_index.at("left_lower_elbow");
  Random random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const Pose truth = random_pose(random, baxter);
    const ik::Problem problem{
        {pose_goal_at(baxter, truth, baxter.node_index.at("left_gripper")),
         {.node = elbow,
          .kind = ik::PoseGoal{world_from_node(baxter, truth, elbow).translation()},
          .priority = 1}}};
    EXPECT_EQ(ik::solve(baxter, problem, baxter.rest_pose).outcome, ik::Outcome::kReached) << trial;
  }
}

}  // namespace
}  // namespace rigcast::test
