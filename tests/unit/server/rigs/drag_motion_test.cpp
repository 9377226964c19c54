#include <cmath>
#include <numbers>

#include "common/kinematics/loops.h"
#include "server/live/drag.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

class DragMotion : public StateTest {
 protected:
  static v1::DragRequest toward(const std::string& node, const Eigen::Vector3d& position) {
    v1::DragRequest request;
    *request.mutable_problem()->add_goals() = reach(node, position);
    request.mutable_problem()->mutable_goals(0)->set_stop_at("spine");
    return request;
  }

  static v1::DragRequest holding(const std::string& joint, double value) {
    v1::DragRequest request;
    (*request.mutable_joints())[joint].set_value(value);
    return request;
  }

  void limit_speeds(double turn_rad_per_s) {
    Rig rig = two_armed_body();
    for (Node& node : rig.graph.nodes) {
      if (node.joint) node.joint->speed_limits.turn_rad_per_s = turn_rad_per_s;
    }
    load("body", rig, true);
  }
};

TEST_F(DragMotion, TargetsThatComeBackBringThePoseBack) {
  set({{"left0", 0.5}, {"left1", 0.7}, {"left2", 0.9}});
  const Eigen::Vector3d start = position("left_hand");
  Drag drag(*registry, "body", "ann");
  for (int step = 0; step <= 300; ++step) {
    const double angle_rad = step * std::numbers::pi / 50;
    drag.step(toward("left_hand", start + 0.2 * Eigen::Vector3d(std::sin(angle_rad),
                                                                1 - std::cos(angle_rad), 0)));
  }
  for (const char* joint : {"left0", "left1", "left2"})
    EXPECT_NEAR(shown(joint), stored(joint), 1e-3);
}

TEST_F(DragMotion, OneDragNeitherLiftsNorRenewsAnothersCaps) {
  Drag capped(*registry, "body", "ann");
  Drag other(*registry, "body", "bo");
  v1::DragRequest slow = toward("left_hand", {0, -2, 0});
  slow.mutable_problem()->set_max_turn(0.01);
  for (int step = 1; step <= 3; ++step) {
    capped.step(slow);
    const v1::DragResponse reply = other.step(toward("right_hand", {3, 0.5, 0}));
    other.step(toward("right_hand", {3, 0.5, 0}));
    ASSERT_EQ(reply.answer().goals_size(), 1);
    EXPECT_TRUE(reply.answer().goals(0).reached()) << "the cap is not the other drag's";
    EXPECT_NEAR(std::abs(shown("left0")), 0.01 * step, 1e-9);
  }
}

TEST_F(DragMotion, ATimeStepHoldsBackHeldJointsAndRepliesGiveJointsOnRequest) {
  limit_speeds(2);
  Drag drag(*registry, "body", "ann");
  v1::DragRequest step = holding("left0", 1);
  step.mutable_problem()->set_time_step(0.05);
  EXPECT_TRUE(drag.step(step).answer().joints().empty());
  step.set_with_joints(true);
  const v1::SolveIkResponse answer = drag.step(step).answer();
  EXPECT_NEAR(answer.joints().at("left0").value(), 0.2, 1e-12);
  EXPECT_EQ(answer.outcome(), v1::OUTCOME_BLOCKED_BY_LIMITS);
  EXPECT_TRUE(answer.warnings().empty());

  step.mutable_problem()->set_time_step(0);
  EXPECT_FAILS(drag.step(step), kInvalidArgument, "time_step");
  EXPECT_NEAR(shown("left0"), 0.2, 1e-12);
}

TEST_F(DragMotion, ATimeStepWithoutSpeedLimitsSaysHowToAddThem) {
  Drag drag(*registry, "body", "ann");
  v1::DragRequest step = toward("right_hand", {3, 0.5, 0});
  step.mutable_problem()->set_time_step(0.01);
  EXPECT_THAT(drag.step(step).answer().warnings(),
              ::testing::ElementsAre(::testing::HasSubstr("--max-speed")));
}

TEST_F(DragMotion, ASliderKeepsALoopClosedOrStaysWhereItCan) {
  set({{"left0", 0.5}, {"left1", 0.7}, {"left2", 0.9}});
  Rig rig = two_armed_body();
  Loop loop{.name = "anchor", .node = "left_hand", .other_node = "spine"};
  loop.other_from_joint.translation() = position("left_hand");
  rig.graph.loops = {loop};
  for (Node& node : rig.graph.nodes) {
    if (node.name == "left1" || node.name == "left2") node.joint->passive = true;
    if (node.name.starts_with("left") && node.joint) node.joint->rest = {shown(node.name)};
  }
  load("body", rig, true);

  Drag drag(*registry, "body", "ann");
  drag.step(holding("left0", 0.7));
  EXPECT_EQ(shown("left0"), 0.7);
  EXPECT_TRUE(open_loops(now()->skeleton(), *now()->pose).empty());

  const v1::SolveIkResponse answer = drag.step(holding("left0", -2)).answer();
  EXPECT_EQ(answer.outcome(), v1::OUTCOME_LOOP_OPEN);
  EXPECT_THAT(answer.open_loops(), ::testing::ElementsAre("anchor"));
  EXPECT_EQ(shown("left0"), 0.7);
  EXPECT_TRUE(drag.commit().committed());
  EXPECT_TRUE(open_loops(now()->skeleton(), *now()->stored.pose).empty());
}

}  // namespace
}  // namespace rigcast::state
