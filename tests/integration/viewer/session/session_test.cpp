#include "viewer/session/session.h"

#include <gmock/gmock.h>

#include <csignal>
#include <string>

#include "tests/harness/rigs.h"
#include "tests/harness/server.h"
#include "viewer/session/polled_lists.h"

namespace rigcast::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using viewer::Session;

template <class Condition>
bool comes_to(Session& session, Condition condition) {
  return wait_until([&] {
    session.update();
    return condition();
  });
}

bool comes_to_say(Session& session, const std::string& words) {
  return comes_to(session, [&] { return session.message().text.find(words) != std::string::npos; });
}

class ViewerSession : public testing::Test {
 protected:
  void SetUp() override {
    server.load("arm", kPlanarArm);
    ASSERT_TRUE(comes_to(session, [&] { return session.can_edit(); }));
  }

  Server server;
  TempDir folder;
  Session session{server.connect({.user = "ann"}), "arm", [] {}};
};

TEST_F(ViewerSession, LearnsOfRigsPosesAndHistory) {
  server.load("other", kPlanarArm);
  ASSERT_EQ(server.cli({"pose", "save", "arm", "home"}).status, 0);
  const viewer::PolledLists* lists = nullptr;
  ASSERT_TRUE(comes_to(session, [&] {
    lists = &session.lists();
    return lists->rigs.size() == 2 && lists->history.size() == 2 && !lists->poses.empty();
  }));
  EXPECT_EQ(lists->poses[0].name, "home");
  EXPECT_THAT(lists->history[0].summary, HasSubstr("home"));
  EXPECT_EQ(session.user(), "ann");
}

TEST_F(ViewerSession, PinsAndUndoesInTheOrderAsked) {
  session.select("tool");
  session.toggle_pin();
  session.select("lower");
  session.toggle_pole();
  session.undo();
  session.redo();
  ASSERT_TRUE(comes_to(session, [&] { return session.state()->revision == 5; }));
  EXPECT_TRUE(session.has_pin("tool"));
  EXPECT_TRUE(session.has_pin(Session::pole_name("lower")));
  session.toggle_pole();
  EXPECT_TRUE(comes_to(session, [&] { return session.state()->pins.pins_size() == 1; }));
}

TEST_F(ViewerSession, ResetsOnlyTheSelectionAndWhatIsBelowIt) {
  ASSERT_EQ(server.cli({"set", "arm", "shoulder=1", "elbow=1"}).status, 0);
  session.select("lower");
  session.reset_selection();
  ASSERT_TRUE(comes_to(session, [&] { return session.state()->revision == 3; }));
  EXPECT_EQ(session.state()->pose[0], 1);
  EXPECT_EQ(session.state()->pose[1], 0);
}

TEST_F(ViewerSession, SaysWhyACallFailed) {
  session.redo();
  ASSERT_TRUE(comes_to_say(session, "redo"));
  EXPECT_TRUE(session.message().is_warning);
  session.load_file(folder.write("broken.rig", "nodes { nmae: 1 }"));
  EXPECT_TRUE(comes_to_say(session, "nmae"));
  EXPECT_EQ(session.rig(), "arm");
}

TEST_F(ViewerSession, TurnsToAFileThatItLoadsAndForgetsTheOldRigsLocks) {
  session.select("lower");
  session.toggle_lock();
  EXPECT_THAT(session.locked_joints(), ElementsAre("elbow"));
  session.load_file(folder.write("bras à 2.RIG", kPlanarArm));
  ASSERT_TRUE(comes_to(session, [&] { return session.rig() == "bras à 2" && session.can_edit(); }));
  EXPECT_TRUE(session.locked_joints().empty());
  EXPECT_EQ(session.selected_node(), -1);
}

TEST_F(ViewerSession, KeepsTheSelectionByNameWhenAFileReplacesTheRig) {
  ASSERT_TRUE(comes_to(session, [&] { return !session.lists().rigs.empty(); }));
  session.select("tool");
  session.load_file(folder.write("arm.rig", R"(nodes { name: "tool" })"));
  ASSERT_TRUE(comes_to_say(session, "Replaced arm"));
  EXPECT_TRUE(comes_to(session, [&] { return session.selected_node() == 0; }));
}

TEST_F(ViewerSession, DoesNotWaitForAServerThatHasStalled) {
  server.process().signal(SIGSTOP);
  session.select("tool");
  session.toggle_pin();
  session.update();
  EXPECT_FALSE(session.has_pin("tool"));
  server.process().signal(SIGCONT);
  EXPECT_TRUE(comes_to(session, [&] { return session.has_pin("tool"); }));
}

TEST_F(ViewerSession, KeepsTheRigButRefusesChangesWhileTheServerIsGone) {
  server.kill();
  ASSERT_TRUE(comes_to(session, [&] { return !session.can_edit(); }));
  EXPECT_NE(session.skeleton(), nullptr);
  session.undo();
  EXPECT_TRUE(session.message().is_warning);
  server.restart();
  EXPECT_TRUE(comes_to(session, [&] { return session.can_edit(); }));
}

TEST(ViewerSessionWithAViewToken, OnlyWatches) {
  const TempDir folder;
  const std::string tokens = folder.path() / "tokens";
  const std::string made = run({program_path("rigcast-server"), "token", "create", "wall", "--role",
                                "view", "--tokens", tokens})
                               .out;
  const Server server({"--tokens", tokens, folder.write("arm.rig", kPlanarArm)});
  Session session(server.connect({.token = made.substr(0, made.find('\n'))}), "", [] {});
  ASSERT_TRUE(comes_to(session, [&] { return session.view_only() && session.skeleton(); }));
  EXPECT_FALSE(session.can_edit());
  EXPECT_EQ(session.user(), "wall");
  session.reset_pose();
  EXPECT_THAT(session.message().text, HasSubstr("lets you watch"));
}

}  // namespace
}  // namespace rigcast::test
