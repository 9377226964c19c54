#include "server/operations/history.h"

#include <chrono>
#include <vector>

#include "server/operations/posing.h"
#include "server/operations/rigs.h"
#include "tests/unit/server/rigs/state_fixture.h"

namespace rigcast::state {
namespace {

class History : public StateTest {
 protected:
  Receipt undo_as(const std::string& user) { return undo(*registry, {"body", user}); }
  Receipt redo_as(const std::string& user) { return redo(*registry, {"body", user}); }

  std::vector<v1::Change> changes() {
    std::vector<v1::Change> all;
    registry->archive().walk_back(*now(), now()->revision, [&](const internal::Record& record) {
      all.push_back(record.change());
      return true;
    });
    return all;
  }
};

TEST_F(History, SaysWhoWhenAndWhat) {
  restart({.clock = [] { return Time(std::chrono::seconds(1'000)); }});
  set({{"spine", 0.1}, {"left0", 0.2}}, "bo");
  const std::vector<v1::Change> all = changes();
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].revision(), 2);
  EXPECT_EQ(all[0].user(), "bo");
  EXPECT_EQ(all[0].time().seconds(), 1'000);
  EXPECT_EQ(all[0].summary(), "set spine, left0");
  EXPECT_EQ(all[1].kind(), v1::CHANGE_KIND_LOAD);
}

TEST_F(History, UndoAndRedoWalkAStackThatSurvivesRestarts) {
  for (const double angle : {1, 2, 3}) set({{"spine", angle}});
  undo_as("ann");
  restart();
  EXPECT_EQ(undo_as("ann").change().target_revision(), 3);
  EXPECT_EQ(shown("spine"), 1);
  EXPECT_EQ(redo_as("ann").change().summary(), "redo: set spine");
  EXPECT_EQ(shown("spine"), 2);
  undo_as("ann");
  undo_as("ann");
  EXPECT_EQ(shown("spine"), 0);
  EXPECT_FAILS(undo_as("ann"), kFailedPrecondition, "ann has nothing to undo");
  for (const double angle : {1, 2, 3}) {
    redo_as("ann");
    EXPECT_EQ(shown("spine"), angle);
  }
  EXPECT_FAILS(redo_as("ann"), kFailedPrecondition, "nothing to redo");
}

TEST_F(History, ANewChangeEndsRedo) {
  set({{"spine", 1}});
  undo_as("ann");
  set({{"left0", 1}});
  EXPECT_FAILS(redo_as("ann"), kFailedPrecondition, "nothing to redo");
}

TEST_F(History, UndoRevertsOnlyTheCallersOwnChange) {
  set({{"left0", 1}}, "ann");
  set({{"right0", 2}}, "bo");
  undo_as("ann");
  EXPECT_EQ(shown("left0"), 0);
  EXPECT_EQ(shown("right0"), 2);
}

TEST_F(History, UndoIsAbortedWhileSomeoneElseHasChangedTheSameThing) {
  set({{"left0", 1}, {"spine", 1}}, "ann");
  set({{"left0", 2}}, "bo");
  EXPECT_FAILS(undo_as("ann"), kAborted, "someone else has since changed joint 'left0'");
  EXPECT_EQ(shown("spine"), 1);
  undo_as("bo");
  undo_as("ann");
  EXPECT_EQ(shown("spine"), 0);
}

TEST_F(History, UndoingAnEditBringsBackItsJointsValuesAndPins) {
  set({{"left1", 1.5}});
  pin(reach("left_hand", {-2, 2, 0}));
  edit({"", RemoveNode{"left1"}});
  EXPECT_EQ(now()->pins->pins_size(), 0);
  set({{"right0", 2}}, "bo");
  restart();
  store->collect();
  undo_as("ann");
  EXPECT_EQ(shown("left1"), 1.5);
  EXPECT_EQ(shown("right0"), 2);
  EXPECT_EQ(now()->pins->pins_size(), 1);
}

TEST_F(History, UndoDoesNotRemoveAJointThatSomeoneElseHasPosed) {
  Node tail = two_armed_body().graph.nodes[1];
  tail.name = "tail";
  edit({"", AddNode{tail}}, "ann");
  set({{"tail", 1}}, "bo");
  EXPECT_FAILS(undo_as("ann"), kAborted, "joint 'tail'");
}

TEST_F(History, UndoIsAbortedIfItWouldPassALimitSetSince) {
  set({{"spine", 2}}, "bo");
  set({{"spine", 0.5}}, "ann");
  edit({"", SetLimits{"spine", {{-1, 1}}, {}}}, "bo");
  EXPECT_FAILS(undo_as("ann"), kAborted, "joint 'spine' would pass a limit");
  EXPECT_EQ(shown("spine"), 0.5);
}

TEST_F(History, UndoDoesNotClampWhatSomeoneElseHasPosed) {
  edit({"", SetLimits{"spine", {{-5, 5}}, {}}}, "ann");
  set({{"spine", 4}}, "bo");
  EXPECT_FAILS(undo_as("ann"), kAborted, "joint 'spine' has since been moved");
  undo_as("bo");
  EXPECT_NO_THROW(undo_as("ann"));
}

TEST_F(History, UndoDoesNotClampAPoseThatWasSavedSince) {
  edit({"", SetLimits{"spine", {{-5, 5}}, {}}}, "bo");
  set({{"spine", 4}});
  save_pose("wide");
  set({{"spine", 0}});
  EXPECT_FAILS(undo_as("bo"), kAborted, "named pose 'wide' would lose its value of joint 'spine'");
}

TEST_F(History, UndoDoesNotDropSomeoneElsesPin) {
  edit({"", AddNode{{.name = "tool", .parent = "left_hand"}}}, "bo");
  pin(reach("tool", {-2, 2, 0}));
  EXPECT_FAILS(undo_as("bo"), kAborted, "pin 'tool' would be lost");
  EXPECT_EQ(now()->pins->pins_size(), 1);
}

TEST_F(History, UndoDoesNotPassTheLimitOnPins) {
  const auto change_pins = [&](const std::string& user, std::size_t count) {
    v1::UpdatePinsRequest request;
    request.set_rig("body");
    request.set_clear(count == 0);
    for (std::size_t i = 0; i < count; ++i) {
      v1::Pin& added = *request.add_set();
      added.set_name(user + std::to_string(i));
      *added.mutable_goal() = reach("left_hand", {-2, 2, 0});
    }
    update_pins(*registry, request, user);
  };
  change_pins("ann", 1);
  change_pins("ann", 0);
  change_pins("bo", kMaxPins);
  EXPECT_FAILS(undo_as("ann"), kAborted, "a pin past the limit of 32");
}

TEST_F(History, ReturningToARevisionRestoresAllAndCanBeUndone) {
  set({{"left1", 1}});
  const auto then = now();
  save_pose("later");
  edit({"", RemoveNode{"left1"}}, "bo");
  EXPECT_EQ(restore_revision(*registry, {"body", "cy"}, then->revision).rig().revision(), 5);
  EXPECT_EQ(*now()->pose, *then->pose);
  EXPECT_TRUE(now()->stored.items->empty());
  undo_as("cy");
  EXPECT_EQ(now()->skeleton().node_index.find("left1"), -1);
  EXPECT_EQ(now()->stored.items->size(), 1);
}

TEST_F(History, ReachesBackToItsLimitAndOlderRecordsAreDropped) {
  restart({.max_history = 40});
  for (int i = 2; i <= 260; ++i) set({{"spine", i / 100.0}});
  EXPECT_EQ(changes().size(), 40);
  EXPECT_GE(journal->read("body", 1, 1).at(0).revision, 128);
  EXPECT_FAILS(restore_revision(*registry, {"body", "ann"}, 220), kNotFound, "from 221 to 260");
  restore_revision(*registry, {"body", "ann"}, 221);
  EXPECT_EQ(shown("spine"), 2.21);
}

TEST_F(History, BeginsAfreshWithANewRigOfTheSameName) {
  set({{"spine", 1}});
  delete_rig(*registry, {"body", "ann"});
  load("body", two_armed_body());
  EXPECT_EQ(changes().size(), 1);
  EXPECT_FAILS(undo_as("ann"), kFailedPrecondition, "nothing to undo");
  EXPECT_FAILS(restore_revision(*registry, {"body", "ann"}, 2), kNotFound, "no revision 2");
}

}  // namespace
}  // namespace rigcast::state
