#include <fmt/format.h>

#include <csignal>

#include "tests/integration/server/calls/server_fixture.h"

namespace rigcast::test {
namespace {

using Streams = ServerTest;

auto at_revision(std::uint64_t revision) {
  return [revision](const v1::WatchRigResponse& state) { return state.revision() == revision; };
}

auto watched_by(int users) {
  return
      [users](const v1::WatchRigResponse& state) { return state.presence().users_size() == users; };
}

std::string hold_elbow(int step, double angle_rad) {
  return fmt::format("rig: 'arm' step: {} joints {{ key: 'elbow' value {{ value: {} }} }}", step,
                     angle_rad);
}

TEST_F(Streams, JoiningAnIdleRigLateGivesTheWholeCurrentState) {
  bend_elbow(0.5);
  CALL(UpdatePins, "rig: 'arm' set { goal { node: 'tool' pose { position { x: 1 } } } }");
  RawWatch watch(client, "rig: 'arm'");
  const v1::WatchRigResponse state = watch.read();
  EXPECT_EQ(state.revision(), 3);
  EXPECT_EQ(state.snapshot().structure_hash(), CALL(ListRigs, "").rigs(0).structure_hash());
  EXPECT_THAT(state.pose(), ::testing::ElementsAre(0, 0.5, 0, 0, 0, 0, 1));
  EXPECT_EQ(state.pins().pins(0).user(), "ann");
  EXPECT_EQ(state.presence().users(0).name(), "ann");
  EXPECT_TRUE(state.has_drags() && state.has_publish_time());
}

TEST_F(Streams, AStalledWatcherDelaysNoOneAndEndsOnTheLastPose) {
  RawWatch stalled(connect_as("slow"), "rig: 'arm' credits: 1");
  stalled.read();
  RawWatch quick(connect_as("quick"), "rig: 'arm' credits: 1");
  quick.half_close();
  for (int i = 1; i <= 20; ++i) {
    EXPECT_EQ(quick.read_until(at_revision(bend_elbow(0.1 * i))).pose(1), 0.1 * i);
  }
  stalled.send("credits: 1");
  EXPECT_EQ(stalled.read().revision(), 21);
}

TEST_F(Streams, AWatchFollowsANameThroughDeletionAndLoading) {
  RawWatch mistaken(client, "rig: 'leg'");
  EXPECT_STATUS(mistaken.read(), NOT_FOUND, "no rig 'leg'");
  RawWatch watch(client, "rig: 'leg' wait: true");
  EXPECT_TRUE(watch.read().deleted());
  server.load("leg", kPlanarArm);
  EXPECT_EQ(watch.read().snapshot().node_count(), 6);
  CALL(DeleteRig, "rig: 'leg'");
  EXPECT_TRUE(watch.read().deleted());
  server.load("leg", "nodes { name: 'peg' }");
  EXPECT_EQ(watch.read().snapshot().node_count(), 1);
}

TEST_F(Streams, ADragIsShownAsItGoesAndCommitsItsLastStepOnce) {
  RawWatch watch(connect_as("bo"), "rig: 'arm'");
  RawDrag drag(client, R"(rig: "arm" step: 1
      problem { goals { node: "tool" pose { position { x: 1.5 y: 0.5 } } } })");
  const v1::DragResponse first = drag.read();
  EXPECT_EQ(first.answer().outcome(), v1::OUTCOME_REACHED);
  const auto shown = watch.read_until([](auto& state) { return state.drags().drags_size() == 1; });
  EXPECT_EQ(shown.drags().drags(0).id(), first.drag_id());
  EXPECT_EQ(shown.revision(), 1);

  for (int step = 2; step <= 200; ++step) drag.send(hold_elbow(step, step / 100.0));
  drag.half_close();
  drag.read_until([](auto& reply) { return reply.step() == 200; });
  const v1::DragResponse last = drag.read();
  EXPECT_TRUE(last.ended() && last.committed());
  EXPECT_EQ(last.revision(), 2);
  EXPECT_STATUS(drag.read(), OK, "");
  EXPECT_EQ(watch.read_until(at_revision(2)).pose(1), 2);
}

TEST_F(Streams, ADragWhoseStreamBreaksIsCommitted) {
  RawWatch watch(client, "rig: 'arm'");
  RawDrag drag(connect_as("bo"), hold_elbow(1, 0.5));
  drag.read();
  drag.break_off();
  EXPECT_EQ(watch.read_until(at_revision(2)).pose(1), 0.5);
}

TEST_F(Streams, ADragIsDiscardedByCancellingOrByAnError) {
  RawDrag cancelled(client, hold_elbow(1, 0.5));
  cancelled.read();
  EXPECT_EQ(elbow(), 0.5);
  cancelled.send("cancel: true");
  EXPECT_FALSE(cancelled.read_until([](auto& reply) { return reply.ended(); }).committed());
  EXPECT_EQ(elbow(), 0);

  RawDrag mistaken(client, hold_elbow(1, 0.5));
  mistaken.read();
  mistaken.send("joints { key: 'elbw' value { value: 1 } }");
  EXPECT_STATUS(mistaken.read(), NOT_FOUND, "did you mean 'elbow'?");
  EXPECT_EQ(elbow(), 0);
}

TEST_F(Streams, SigtermEndsStreamsCommitsDragsAndExits) {
  RawWatch stalled(connect_as("slow"), "rig: 'arm' credits: 1");
  RawDrag drag(client, hold_elbow(1, 0.5));
  stalled.read();
  drag.read();
  EXPECT_EQ(server.stop().status, 0);
  EXPECT_STATUS(stalled.read_to_end(), UNAVAILABLE, "");
  EXPECT_STATUS(drag.read_to_end(), UNAVAILABLE, "");
  server.restart();
  EXPECT_EQ(elbow(), 0.5);
}

TEST_F(Streams, PastTheLimitAreRefusedUntilOneEnds) {
  server.restart({"--max-streams", "2"});
  elbow();
  RawWatch first(client, "rig: 'arm'");
  RawWatch second(connect_as("bo"), "rig: 'arm'");
  first.read_until(watched_by(2));
  RawDrag refused(client, hold_elbow(1, 0.5));
  EXPECT_STATUS(refused.read(), RESOURCE_EXHAUSTED, "limit of 2");
  second.break_off();
  first.read_until(watched_by(1));
  EXPECT_EQ(RawDrag(client, hold_elbow(1, 0.5)).read().step(), 1);
}

TEST_F(Streams, DeadPeersAreNoticed) {
  server.restart({"--peer-timeout", "4"});
  const auto frozen = server.start_cli({"watch", "arm", "--user", "frozen"});
  // Short watches, so that this process need not answer pings promptly itself.
  const auto users = [&] {
    return RawWatch(connect_as("ann"), "rig: 'arm'").read().presence().users_size();
  };
  ASSERT_TRUE(wait_until([&] { return users() == 2; }));
  frozen->signal(SIGSTOP);
  EXPECT_TRUE(wait_until([&] { return users() == 1; }));
}

}  // namespace
}  // namespace rigcast::test
