#include <csignal>

#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/watch_service.pb.h"
#include "tests/integration/client/cli/fixture.h"

namespace rigcast::test {
namespace {

TEST_F(Cli, DegreesApplyToAnglesAlone) {
  out({"set", "arm", "elbow=90", "lift=1.5", "head.rpy=10,20,30", "--degrees"});
  EXPECT_DOUBLE_EQ(value("elbow"), kPi / 2);
  EXPECT_EQ(value("lift"), 1.5);
  EXPECT_NEAR(pose().joints().at("head").rotation().x(), 0.0381346, 1e-6);
  EXPECT_THAT(out({"get", "arm", "--degrees"}),
              AllOf(ContainsRegex("elbow +90\n"), ContainsRegex("head +rpy=10,20,30\n")));
}

TEST_F(Cli, ABadValueNamesItsCauseAndChangesNothing) {
  const auto revision = pose().revision();
  EXPECT_THAT(failure({"set", "arm", "elbw=1"}), HasSubstr("did you mean 'elbow'"));
  EXPECT_THAT(failure({"set", "arm", "shoulder=1", "elbow=3"}), HasSubstr("elbow"));
  EXPECT_THAT(failure({"set", "arm", "elbow=0,5"}), HasSubstr("takes 1 number"));
  EXPECT_THAT(failure({"set", "arm", "elbow=nan"}), HasSubstr("'nan' is not a number"));
  EXPECT_THAT(failure({"set", "arm", "elbow"}), HasSubstr("NAME=VALUE"));
  EXPECT_EQ(pose().revision(), revision);
}

TEST_F(Cli, ClampsAndResets) {
  out({"set", "arm", "shoulder=1", "elbow=3", "--clamp"});
  EXPECT_EQ(value("elbow"), 2.5);
  out({"reset", "arm", "elbow"});
  EXPECT_EQ(value("elbow"), 0);
  EXPECT_EQ(value("shoulder"), 1);
  out({"reset", "arm"});
  EXPECT_EQ(value("shoulder"), 0);
}

TEST_F(Cli, HonoursExpectedRevisionAndRequestId) {
  const auto revision = pose().revision();
  const Words once = {"set",
                      "arm",
                      "elbow=1",
                      "--request-id",
                      "r1",
                      "--expected-revision",
                      std::to_string(revision)};
  EXPECT_EQ(out(once), out(once));
  EXPECT_EQ(pose().revision(), revision + 1);
  failure({"set", "arm", "elbow=2", "--expected-revision", std::to_string(revision)});
  EXPECT_EQ(value("elbow"), 1);
}

TEST_F(Cli, UndoesRedoesAndReverts) {
  const auto start = pose().revision();
  out({"set", "arm", "elbow=1", "--user", "zoë"});
  out({"set", "arm", "shoulder=1", "--user", "other"});
  out({"undo", "arm", "--user", "zoë"});
  EXPECT_EQ(value("elbow"), 0);
  EXPECT_EQ(value("shoulder"), 1);
  out({"redo", "arm", "--user", "zoë"});
  EXPECT_EQ(value("elbow"), 1);
  const auto history = json<v1::ListHistoryResponse>({"history", "arm", "--limit", "2"});
  ASSERT_EQ(history.changes_size(), 2);
  EXPECT_EQ(history.changes(0).user(), "zoë");
  out({"revert", "arm", std::to_string(start)});
  EXPECT_EQ(value("shoulder"), 0);
  EXPECT_THAT(out({"history", "arm", "--all"}), HasSubstr("other"));
}

TEST_F(Cli, KeepsNamedPoses) {
  out({"set", "arm", "elbow=1"});
  out({"pose", "save", "arm", "bent"});
  out({"reset", "arm"});
  EXPECT_THAT(out({"pose", "show", "arm", "bent"}), ContainsRegex("elbow +1\n"));
  out({"pose", "apply", "arm", "bent"});
  EXPECT_EQ(value("elbow"), 1);
  EXPECT_THAT(out({"pose", "list", "arm"}), HasSubstr("bent"));
  out({"pose", "delete", "arm", "bent"});
  EXPECT_THAT(out({"pose", "list", "arm"}), Not(HasSubstr("bent")));
}

TEST_F(Cli, APinHoldsAgainstAnAppliedSolve) {
  out({"pin", "add", "arm", "lower", "--position-only"});
  EXPECT_THAT(out({"pin", "list", "arm"}), HasSubstr("lower at 1,0,0"));
  out({"ik", "arm", "tool", "--position", "0,1.5,0", "--apply"}, "", 3);
  EXPECT_THAT(position("lower"), is_near(1, 0, 0));
  out({"pin", "remove", "arm", "lower"});
  out({"ik", "arm", "tool", "--position", "0,1.5,0", "--apply"});
}

TEST_F(Cli, ADragIsOneChange) {
  out({"set", "arm", "elbow=1"});
  const auto revision = pose().revision();
  out({"drag", "arm", "tool"}, "1.5,0.8,0\r\n\n1.4 0.9 0\n1.3,1,0");
  EXPECT_THAT(position("tool"), is_near(1.3, 1, 0));
  EXPECT_EQ(pose().revision(), revision + 1);
  out({"drag", "arm", "tool", "--rpy", "0,0,90", "--degrees"}, "1,1,0\n");
  EXPECT_NEAR(value("elbow"), kPi / 2, 1e-4);
  out({"drag", "arm", "tool", "--rpy", "0,0,0"}, "1.3,1,0\n", 3);
}

TEST_F(Cli, ADragIsDiscardedByCancelABadLineOrCtrlC) {
  out({"set", "arm", "elbow=1"});
  const auto revision = pose().revision();
  out({"drag", "arm", "tool"}, "1,1,0\ncancel\n");
  EXPECT_THAT(failure({"drag", "arm", "tool"}, "1,1,0\n1,1\n"), HasSubstr("line 2"));

  const auto drag = server.start_cli({"drag", "arm", "tool"});
  drag->write_input("1,1,0\n");
  ASSERT_TRUE(wait_until([&] { return value("elbow") != 1; }));
  drag->signal(SIGINT);
  EXPECT_EQ(drag->wait().status, 1);
  EXPECT_EQ(value("elbow"), 1);
  EXPECT_EQ(pose().revision(), revision);
}

TEST_F(Cli, WatchFollowsChangesAcrossARestart) {
  const auto watcher = server.start_cli({"watch", "arm"});
  ASSERT_TRUE(watcher->wait_for_output("elbow: 0"));
  out({"set", "arm", "elbow=0.25"});
  ASSERT_TRUE(watcher->wait_for_output("  elbow: 0.25\n"));
  server.restart();
  out({"set", "arm", "elbow=0.75"});
  ASSERT_TRUE(watcher->wait_for_output("elbow: 0.75"));
  out({"delete", "arm"});
  ASSERT_TRUE(watcher->wait_for_output("there is no rig 'arm'"));
}

TEST_F(Cli, WatchAsJsonOpensWithTheWholeState) {
  const auto state = json<v1::WatchRigResponse>({"watch", "arm", "--count", "1"});
  EXPECT_EQ(state.snapshot().name(), "arm");
  EXPECT_EQ(state.pose_size(), 7);
  EXPECT_THAT(failure({"watch", "leg"}), HasSubstr("leg"));
}

}  // namespace
}  // namespace rigcast::test
