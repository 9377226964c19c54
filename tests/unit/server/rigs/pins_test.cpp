#include <string>

#include "server/operations/posing.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

class Pinning : public StateTest {
 protected:
  static v1::ApplyIkRequest request_for(const v1::Goal& goal) {
    v1::ApplyIkRequest request;
    request.mutable_problem()->set_rig("body");
    *request.mutable_problem()->add_goals() = goal;
    return request;
  }
};

TEST_F(Pinning, AreHonouredByEveryAppliedSolve) {
  const v1::Goal held = reach("left_hand", position("left_hand"));
  pin(held);
  const v1::Goal far = reach("right_hand", {0, -20, 0});
  const v1::ApplyIkResponse reply = apply_ik(*registry, request_for(far), "bo");
  EXPECT_TRUE(reply.applied());
  EXPECT_THAT(reply.pins(), ::testing::ElementsAre("left_hand"));
  ASSERT_EQ(reply.answer().goals_size(), 2);
  EXPECT_FALSE(reply.answer().goals(0).reached());
  EXPECT_TRUE(reply.answer().goals(1).reached());
  EXPECT_LT(miss(held), kReached);
  EXPECT_LT(position("right_hand").y(), -1);
}

TEST_F(Pinning, OutrankAnyGoalUnlessTheyYield) {
  const v1::Goal held = reach("left_hand", position("left_hand"));
  v1::Goal pulled = reach("left_hand", {-2, 0, 0});
  pulled.set_priority(-100);
  pin(held);
  apply_ik(*registry, request_for(pulled), "bo");
  EXPECT_LT(miss(held), kReached);
  pin(held, true);
  apply_ik(*registry, request_for(pulled), "bo");
  EXPECT_LT(miss(pulled), kReached);
}

TEST_F(Pinning, MoveTheRigOnlyOnRequest) {
  const v1::Goal goal = reach("left_hand", {-2, 2, 0});
  pin(goal);
  EXPECT_GT(miss(goal), 1);
  v1::UpdatePinsRequest request;
  request.set_rig("body");
  request.set_solve(true);
  update_pins(*registry, request, "ann");
  EXPECT_LT(miss(goal), kReached);
}

TEST_F(Pinning, ThatAreBadOrTooManyAreRefused) {
  EXPECT_FAILS(pin(reach("left_hnd", {0, 0, 0})), kNotFound, "did you mean 'left_hand'?");
  v1::UpdatePinsRequest request;
  request.set_rig("body");
  for (std::size_t i = 0; i <= kMaxPins; ++i) {
    v1::Pin& pin = *request.add_set();
    pin.set_name(std::to_string(i));
    *pin.mutable_goal() = reach("left_hand", {0, 0, 0});
  }
  EXPECT_FAILS(update_pins(*registry, request, "ann"), kResourceExhausted, "32 pins");
  request.clear_set();
  request.add_remove("none");
  EXPECT_FAILS(update_pins(*registry, request, "ann"), kNotFound, "no pin 'none'");
  EXPECT_EQ(now()->revision, 1);
}

TEST_F(Pinning, AnUnreachedSolveIsHeldBackOnRequest) {
  v1::ApplyIkRequest request = request_for(reach("left_hand", {-20, 0, 0}));
  request.set_only_if_reached(true);
  const v1::ApplyIkResponse reply = apply_ik(*registry, request, "ann");
  EXPECT_FALSE(reply.applied());
  EXPECT_GT(reply.answer().goals(0).position_error(), 10);
  EXPECT_EQ(now()->revision, 1);
}

TEST_F(Pinning, ARetriedSolveRepeatsItsAnswer) {
  v1::ApplyIkRequest request = request_for(reach("left_hand", {-2, 2, 0}));
  request.set_request_id("once");
  const v1::ApplyIkResponse first = apply_ik(*registry, request, "ann");
  set({{"spine", 1}});
  const v1::ApplyIkResponse again = apply_ik(*registry, request, "ann");
  EXPECT_EQ(again.revision(), first.revision());
  EXPECT_EQ(again.answer().joints().at("left1").value(),
            first.answer().joints().at("left1").value());
  EXPECT_EQ(shown("spine"), 1);
}

}  // namespace
}  // namespace rigcast::state
