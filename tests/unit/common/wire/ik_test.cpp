#include "common/wire/ik/ik.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <string>

#include "common/ik/solve.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

namespace rigcast::wire {
namespace {

class WireIk : public ::testing::Test {
 protected:
  void read_request(const std::string& text, Targets targets = Targets::kInGoals) {
    v1::SolveIkRequest request;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &request));
    read_problem(chain, request, chain.rest_pose, problem, targets);
  }

  test::Random random{1};
  Skeleton chain = compile(test::random_rig(
      random, {.nodes = 4, .branching = 0, .mimics = 0, .kinds = {JointKind::kContinuous}}));
  ik::Problem problem;
};

TEST_F(WireIk, ReadsEveryOptionAndForgetsThemForTheNextRequest) {
  read_request(R"(
      goals { node: "n3" relative_to: "n0" stop_at: "n1" weight: 2 priority: -1
              pose { position { x: 1 } position_slack { x: 0.5 free_z: true } } }
      goals { node: "n2" aim { target { y: 1 } slack: 0.1 } }
      search: SEARCH_LOCAL method: IK_METHOD_PSEUDO_INVERSE root_motion: false max_turn: 0
      posture { key: "j2" value { value: 0.4 } }
      joint_settings { key: "j1" value { stiffness: 3 max_turn: 0.2 } })");
  const ik::Goal& goal = problem.goals.at(0);
  EXPECT_THAT((std::vector{goal.node, goal.reference, goal.stop_node, goal.priority}),
              ::testing::ElementsAre(3, 0, 1, -1));
  EXPECT_EQ(goal.weight, 2);
  EXPECT_FALSE(std::get<ik::PoseGoal>(goal.kind).rotation);
  EXPECT_EQ(std::get<ik::PoseGoal>(goal.kind).position_slack, Eigen::Vector3d(0.5, 0, kUnbounded));
  EXPECT_EQ(std::get<ik::AimGoal>(problem.goals.at(1).kind).axis_in_node, Eigen::Vector3d::UnitZ());
  const ik::Options& options = problem.options;
  EXPECT_EQ(options.search, ik::Search::kLocal);
  EXPECT_EQ(options.method, ik::Method::kPseudoInverse);
  EXPECT_EQ(options.root_motion, false);
  EXPECT_EQ(options.max_turn_rad, 0);
  EXPECT_EQ(options.posture.pose.at(2), 0.4);
  EXPECT_EQ(options.joints.at(0).stiffness, 3);

  read_request(R"(goals { center_of_mass { position {} } })");
  EXPECT_EQ(problem.goals.at(0).node, -1);
  EXPECT_EQ(options.search, ik::Search::kNearest);
  EXPECT_FALSE(options.root_motion.has_value());
  EXPECT_EQ(options.max_turn_rad, kUnbounded);
  EXPECT_TRUE(options.posture.joints.empty() && options.joints.empty());
}

TEST_F(WireIk, RefusesBadGoalsUnlessTheirTargetsArePlaceholders) {
  EXPECT_REFUSED(read_request(R"(goals { node: "n9" pose {} })"), "no node 'n9'");
  EXPECT_REFUSED(read_request(R"(goals { node: "n1" })"), "goal on 'n1': it has no kind");
  EXPECT_REFUSED(read_request(R"(goals { node: "n1" aim {} })"), "it has no target");
  EXPECT_REFUSED(read_request("search: 17"), "search 17");
  const std::string blank = R"(goals { node: "n1" pose { rotation {} } })";
  EXPECT_REFUSED(read_request(blank), "zero");
  read_request(blank, Targets::kPacked);
  EXPECT_EQ(ik::target_width(problem), 4);
}

TEST_F(WireIk, WritesTheMovingJointsAndEachSolution) {
  read_request(R"(goals { node: "n2" align { direction { x: 1 } } } max_solutions: 2)");
  const ik::Answer answer = ik::solve(chain, problem, chain.rest_pose);
  v1::SolveIkResponse reply;
  write_answer(chain, answer, reply);
  EXPECT_EQ(reply.outcome(), v1::OUTCOME_REACHED);
  EXPECT_EQ(reply.joints().size(), 3);
  ASSERT_EQ(reply.solutions_size(), 2);
  EXPECT_EQ(reply.joints().at("j2").value(), answer.pose[2]);
  EXPECT_EQ(reply.solutions(1).joints().at("j2").value(), answer.solutions[1][2]);
}

}  // namespace
}  // namespace rigcast::wire
