#include <list>
#include <thread>

#include "server/live/drag.h"
#include "server/operations/history.h"
#include "server/operations/posing.h"
#include "server/operations/rigs.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

v1::DragRequest pull(const v1::Goal& goal) {
  v1::DragRequest request;
  *request.mutable_problem()->add_goals() = goal;
  return request;
}

class Drags : public StateTest {
 protected:
  const v1::Goal left = reach("left_hand", {-2.5, 2.5, 0});
  const v1::Goal right = reach("right_hand", {3, 0.5, 0});
};

TEST_F(Drags, PublishEachStepAndCommitOnceAsOneUndoStep) {
  const auto before = now();
  Drag drag(*registry, "body", "ann");
  for (int step = 1; step <= 5; ++step) {
    const v1::Goal goal = reach("left_hand", {-3, 2 - 0.1 * step, 0});
    const v1::DragResponse reply = drag.step(pull(goal));
    EXPECT_EQ(reply.answer().outcome(), v1::OUTCOME_REACHED);
    EXPECT_EQ(reply.sequence(), before->sequence + step);
    EXPECT_LT(miss(goal), kReached);
  }
  EXPECT_EQ(journal->revision("body"), 1);
  const Pose dragged = *now()->pose;
  EXPECT_TRUE(drag.commit().committed());
  EXPECT_EQ(now()->revision, 2);
  EXPECT_EQ(*now()->stored.pose, dragged);
  undo(*registry, {"body", "ann"});
  EXPECT_EQ(*now()->pose, *before->pose);
}

TEST_F(Drags, ThatAreCancelledOrMoveNothingLeaveNoTrace) {
  const auto before = now();
  Drag cancelled(*registry, "body", "ann");
  cancelled.step(pull(left));
  EXPECT_FALSE(cancelled.cancel().committed());
  Drag idle(*registry, "body", "ann");
  idle.step({});
  EXPECT_FALSE(idle.commit().committed());
  EXPECT_EQ(*now()->pose, *before->pose);
  EXPECT_EQ(now()->revision, 1);
  EXPECT_TRUE(now()->drags->drags().empty());
}

TEST_F(Drags, OfTwoHandsAreSolvedTogetherSoBothHold) {
  {
    Drag anns(*registry, "body", "ann");
    Drag bos(*registry, "body", "bo");
    anns.step(pull(left));
    const v1::DragResponse reply = bos.step(pull(right));
    EXPECT_EQ(reply.answer().goals_size(), 1);
    EXPECT_LT(miss(left), kReached);
    EXPECT_LT(miss(right), kReached);
    anns.commit();
    bos.commit();
  }
  restart();
  EXPECT_EQ(now()->revision, 3);
  EXPECT_LT(miss(left), kReached);
  EXPECT_LT(miss(right), kReached);
}

TEST_F(Drags, CommitOnlyTheirOwnWork) {
  Drag anns(*registry, "body", "ann");
  Drag bos(*registry, "body", "bo");
  anns.step(pull(left));
  bos.step(pull(right));
  anns.commit();
  EXPECT_EQ(stored("right1"), 0.5);
  EXPECT_LT(miss(right), kReached);
  bos.cancel();
  EXPECT_EQ(shown("right1"), 0.5);
  EXPECT_LT(miss(left), kReached);
}

TEST_F(Drags, CancellingOneLeavesTheOtherHolding) {
  Drag anns(*registry, "body", "ann");
  Drag bos(*registry, "body", "bo");
  anns.step(pull(left));
  bos.step(pull(right));
  anns.cancel();
  EXPECT_EQ(shown("left1"), -0.5);
  EXPECT_LT(miss(right), kReached);
}

TEST_F(Drags, GoOnWhenThePoseChangesUnderThem) {
  Drag drag(*registry, "body", "ann");
  drag.step(pull(left));
  set({{"right0", 1}, {"spine", 0.2}}, "bo");
  EXPECT_EQ(shown("right0"), 1);
  EXPECT_LT(miss(left), kReached);
  drag.cancel();
  EXPECT_EQ(shown("spine"), 0.2);
  EXPECT_EQ(shown("left1"), -0.5);
}

TEST_F(Drags, HonourPinsAndLocks) {
  const v1::Goal held = reach("right_hand", position("right_hand"));
  pin(held);
  v1::DragRequest step = pull(left);
  (*step.mutable_problem()->mutable_joint_settings())["left2"].set_locked(true);
  Drag drag(*registry, "body", "ann");
  EXPECT_THAT(drag.step(step).pins(), ::testing::ElementsAre("right_hand"));
  EXPECT_LT(miss(held), kReached);
  EXPECT_EQ(shown("left2"), -0.5);
}

TEST_F(Drags, HoldJointsWithinTheirLimitsAgainstOtherDrags) {
  v1::DragRequest step;
  (*step.mutable_joints())["spine"].set_value(0.1);
  (*step.mutable_joints())["right2"].set_value(9);
  Drag anns(*registry, "body", "ann");
  Drag bos(*registry, "body", "bo");
  EXPECT_FALSE(anns.step(step).has_answer());
  bos.step(pull(left));
  EXPECT_EQ(shown("spine"), 0.1);
  EXPECT_EQ(shown("right2"), 3);
  EXPECT_LT(miss(left), kReached);
}

TEST_F(Drags, MovePinsAndStoreThemOnCommit) {
  pin(reach("left_hand", position("left_hand")));
  v1::DragRequest step;
  *step.add_pins()->mutable_goal() = left;
  {
    Drag drag(*registry, "body", "bo");
    drag.step(step);
    EXPECT_LT(miss(left), kReached);
    drag.commit();
  }
  restart();
  ASSERT_EQ(now()->pins->pins_size(), 1);
  EXPECT_EQ(now()->pins->pins(0).goal().DebugString(), left.DebugString());
}

TEST_F(Drags, WithABadStepDoNotDisturbOthers) {
  Drag anns(*registry, "body", "ann");
  Drag bos(*registry, "body", "bo");
  EXPECT_FAILS(anns.step(pull(reach("tail", {0, 0, 0}))), kNotFound, "rig 'body'");
  bos.step(pull(right));
  EXPECT_LT(miss(right), kReached);
}

TEST_F(Drags, StopWhenTheirNodeOrTheirRigIsRemoved) {
  Drag anns(*registry, "body", "ann");
  Drag bos(*registry, "body", "bo");
  anns.step(pull(left));
  bos.step(pull(right));
  edit({"", RemoveNode{"left2"}}, "cy");
  EXPECT_FAILS(anns.step(pull(left)), kAborted, "the rig was edited");
  EXPECT_EQ(shown("left1"), -0.5);
  EXPECT_LT(miss(right), kReached);
  delete_rig(*registry, {"body", "cy"});
  load("body", two_armed_body());
  EXPECT_FAILS(bos.commit(), kAborted, "the rig was deleted");
}

TEST_F(Drags, AndPinsKeepTheirNodesWhenAnEditRenumbersThem) {
  Rig rig = two_armed_body();
  Node& tail = *rig.graph.nodes.insert(rig.graph.nodes.begin() + 1, rig.graph.nodes[1]);
  tail.name = "tail";
  load("body", std::move(rig), /*replace=*/true);
  const v1::Goal pinned = reach("right_hand", position("right_hand"));
  pin(pinned);
  v1::DragRequest step = pull(left);
  (*step.mutable_joints())["spine"].set_value(0.05);
  (*step.mutable_joints())["left2"].set_value(-0.4);
  Drag drag(*registry, "body", "ann");
  drag.step(step);

  const int hand_before = now()->skeleton().node_index.at("left_hand");
  edit({"", RemoveNode{"tail"}}, "cy");
  ASSERT_NE(now()->skeleton().node_index.at("left_hand"), hand_before);
  set({{"left1", 0.3}, {"left2", 1}, {"right1", 1}}, "cy");
  EXPECT_EQ(shown("left2"), -0.4);
  EXPECT_LT(miss(left), kReached);
  EXPECT_LT(miss(pinned), kReached);
}

TEST_F(Drags, ThatHoldPartOfAJointLetTheRestFollowTheStoredPose) {
  Rig rig = two_armed_body();
  rig.graph.nodes[0].joint.emplace().kind = JointKind::kFree;
  load("body", std::move(rig), /*replace=*/true);
  v1::DragRequest step;
  (*step.mutable_joints())["spine"].mutable_rotation()->set_z(1);
  Drag drag(*registry, "body", "ann");
  drag.step(step);

  v1::UpdatePoseRequest lift;
  lift.set_rig("body");
  (*lift.mutable_joints())["spine"].mutable_translation()->set_z(2);
  update_pose(*registry, lift, "bo");
  EXPECT_LT((position("left0") - Eigen::Vector3d(1, -1, 2)).norm(), 1e-12);
}

TEST_F(Drags, ThatRepeatAStepPublishNoNewLists) {
  v1::DragRequest step = pull(left);
  *step.add_pins()->mutable_goal() = right;
  Drag drag(*registry, "body", "ann");
  drag.step(step);
  const auto before = now();
  drag.step(step);
  save_pose("halfway");
  EXPECT_EQ(now()->pins, before->pins);
  EXPECT_EQ(now()->drags, before->drags);
  EXPECT_EQ(now()->deformations, before->deformations);
  drag.cancel();
  EXPECT_TRUE(now()->pins->pins().empty());
}

TEST_F(Drags, ThatCannotBeStoredAreTakenBack) {
  {
    Drag drag(*registry, "body", "ann");
    drag.step(pull(left));
    journal->full = true;
    EXPECT_FAILS(drag.commit(), kResourceExhausted, "full");
  }
  EXPECT_EQ(*now()->pose, now()->skeleton().rest_pose);
}

TEST_F(Drags, PastTheLimitAreRefused) {
  std::list<Drag> drags;
  for (std::size_t i = 0; i < kMaxDrags; ++i) drags.emplace_back(*registry, "body", "ann");
  EXPECT_FAILS(Drag(*registry, "body", "bo"), kResourceExhausted, "8 drags");
  drags.pop_back();
  EXPECT_NO_THROW(Drag(*registry, "body", "bo"));
}

TEST_F(Drags, FromSeveralThreadsEachMakeOneRevision) {
  const auto drag_often = [this](const v1::Goal& goal, const std::string& joint) {
    for (int round = 1; round <= 5; ++round) {
      v1::DragRequest step = pull(goal);
      (*step.mutable_joints())[joint].set_value(0.1 * round);
      Drag drag(*registry, "body", joint);
      for (int i = 0; i < 5; ++i) drag.step(step);
      drag.commit();
    }
  };
  {
    const std::jthread ann(drag_often, left, "left0");
    const std::jthread bo(drag_often, right, "right0");
  }
  EXPECT_EQ(now()->revision, 11);
  EXPECT_EQ(*now()->pose, *now()->stored.pose);
}

}  // namespace
}  // namespace rigcast::state
