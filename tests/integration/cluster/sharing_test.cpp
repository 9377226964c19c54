// What users of several servers see while all of them are well.

#include <array>
#include <map>

#include "client/transfer.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "tests/integration/cluster/fixture.h"
#include "tests/web_client/web_client.h"

namespace rigcast::test {
namespace {

std::map<std::string, int> watches_by_user(const v1::WatchRigResponse& state) {
  std::map<std::string, int> watches;
  for (const auto& user : state.presence().users())
    watches[user.name()] = static_cast<int>(user.watches());
  return watches;
}

TEST_F(ClusterTest, AReadSeesEveryChangeThatCameBeforeIt) {
  start_with_arm(3);
  const std::vector<client::Client> clients = {at(0), at(1), at(2)};
  const RawWatch keeps_the_relay_open(clients[2], "rig: 'arm'");
  for (int i = 1; i <= 30; ++i) {
    const std::uint64_t revision = bend_elbow(clients[i % 3], i / 20.0);
    EXPECT_EQ(RawWatch(clients[2], "rig: 'arm'").read().revision(), revision);
    for (const client::Client& client : clients) {
      EXPECT_EQ(elbow(client), i / 20.0);
      EXPECT_EQ(CALL(ListRigs, "").rigs(0).revision(), revision);
    }
  }
}

TEST_F(ClusterTest, ARequestIdAppliesOnceThroughAnyServer) {
  start_with_arm(3);
  for (int server = 0; server < 3; ++server) EXPECT_EQ(bend_elbow(at(server), 1, "once"), 2);
  EXPECT_STATUS(bend_elbow(at(1), 2, "once"), INVALID_ARGUMENT, "another call");
  for (int server = 0; server < 3; ++server)
    CALL_AT(at(2 - server), DeleteRig, "rig: 'arm' request_id: 'end'");
  EXPECT_STATUS(elbow(at(1)), NOT_FOUND, "no rig 'arm'");
}

TEST_F(ClusterTest, HistoryAndUndoGoByTheCallersName) {
  start_with_arm(2);
  bend_elbow(at(1, "zoë"), 1);
  EXPECT_EQ(CALL_AT(at(0), ListHistory, "rig: 'arm'").changes(0).user(), "zoë");
  EXPECT_NE(code_of([&] { CALL_AT(at(1, "bo"), Undo, "rig: 'arm'"); }), grpc::OK);
  CALL_AT(at(0, "zoë"), Undo, "rig: 'arm'");
  EXPECT_EQ(elbow(at(1)), 0);
}

TEST_F(ClusterTest, ALoadThatIsNamedAfterItsFileFindsTheOwner) {
  start_with_arm(2);
  const auto file = files.write("arm.rig", kPlanarArm);
  EXPECT_STATUS(client::load_rig(at(1), file), ALREADY_EXISTS, "arm");
  EXPECT_EQ(client::load_rig(at(1), file, from_text<v1::LoadRigRequest>("replace: true"))
                .rig()
                .revision(),
            2);
  EXPECT_EQ(owner_of(at(1), "arm"), servers[0]->address());
}

TEST_F(ClusterTest, AskingForAnUnknownRigSuggestsOneAndClaimsNothing) {
  start_with_arm(2);
  EXPECT_STATUS(CALL_AT(at(1), GetPose, "rig: 'arms'"), NOT_FOUND, "'arm'");
  EXPECT_STATUS(CALL_AT(at(1), UpdatePose, "rig: 'arms'"), NOT_FOUND, "'arm'");
  EXPECT_STATUS(RawWatch(at(1), "rig: 'arms'").read(), NOT_FOUND, "'arm'");
  EXPECT_STATUS(RawDrag(at(1), "rig: 'arms'").read(), NOT_FOUND, "'arm'");
  servers[0]->load("arms", kPlanarArm);
  EXPECT_EQ(owner_of(at(1), "arms"), servers[0]->address());
}

TEST_F(ClusterTest, DragsThroughTwoServersAreSolvedTogether) {
  start_with_arm(3);
  RawDrag holds_shoulder(at(1, "ann"),
                         "rig: 'arm' step: 1 joints { key: 'shoulder' value { value: 0.5 } }");
  holds_shoulder.read();
  RawDrag pulls_tool(
      at(2, "bo"),
      "rig: 'arm' step: 1 problem { goals { node: 'tool' pose { position { x: 0 y: 1.5 } } } }");
  pulls_tool.read();
  const auto shown = CALL_AT(at(2), GetPose, "rig: 'arm'");
  EXPECT_EQ(shown.revision(), 1);
  EXPECT_EQ(shown.joints().at("shoulder").value(), 0.5);
  EXPECT_GT(shown.joints().at("elbow").value(), 1);
  EXPECT_EQ(RawWatch(at(1), "rig: 'arm'").read().drags().drags_size(), 2);

  pulls_tool.half_close();
  EXPECT_TRUE(pulls_tool.read().committed());
  EXPECT_STATUS(pulls_tool.read(), OK, "");
  holds_shoulder.break_off();
  EXPECT_TRUE(
      wait_until([&] { return RawWatch(at(0), "rig: 'arm'").read().drags().drags().empty(); }));
}

TEST_F(ClusterTest, ACancelledDragStoresNothingThroughAnotherServer) {
  start_with_arm(2);
  RawDrag drag(at(1), "rig: 'arm' step: 1 joints { key: 'elbow' value { value: 1 } }");
  drag.read();
  drag.send("cancel: true");
  EXPECT_FALSE(drag.read_until([](const auto& reply) { return reply.ended(); }).committed());
  EXPECT_EQ(elbow(at(1)), 0);
  EXPECT_STATUS(
      RawDrag(at(1), "rig: 'arm' joints { key: 'elbo' value { value: 1 } }").read_to_end(),
      NOT_FOUND, "'elbow'");
}

TEST_F(ClusterTest, WatchersOnAllServersSeeEachOther) {
  start_with_arm(3);
  RawWatch ann(at(0, "ann"), "rig: 'arm'");
  ann.read();
  RawWatch bo(at(1, "bo"), "rig: 'arm'");
  bo.read();
  RawWatch bo_again(at(1, "bo"), "rig: 'arm'");
  bo_again.read();
  RawWatch cy(at(2, "cy"), "rig: 'arm'");
  using Watches = std::map<std::string, int>;
  EXPECT_EQ(watches_by_user(cy.read()), (Watches{{"ann", 1}, {"bo", 2}, {"cy", 1}}));
  bo.break_off();
  cy.read_until([](const auto& state) {
    return watches_by_user(state) == Watches{{"ann", 1}, {"bo", 1}, {"cy", 1}};
  });
  servers[1]->kill();
  cy.read_until([](const auto& state) {
    return watches_by_user(state) == Watches{{"ann", 1}, {"cy", 1}};
  });
}

TEST_F(ClusterTest, AWatchFollowsItsNameThroughLoadAndDeletion) {
  for (int i = 0; i < 3; ++i) add_server();
  RawWatch first(at(0), "rig: 'arm' wait: true");
  EXPECT_TRUE(first.read().deleted());
  RawWatch second(at(1), "rig: 'arm' wait: true");
  EXPECT_TRUE(second.read().deleted());
  for (const std::uint64_t revision : {1, 3}) {
    servers[2]->load("arm", kPlanarArm);
    for (RawWatch* watch : {&first, &second}) {
      const auto loaded = watch->read_until([](const auto& state) { return !state.deleted(); });
      EXPECT_EQ(loaded.snapshot().revision(), revision);
      EXPECT_EQ(loaded.presence().users(0).watches(), 2);
    }
    CALL_AT(at(2), DeleteRig, "rig: 'arm'");
    for (RawWatch* watch : {&first, &second})
      watch->read_until([](const auto& state) { return state.deleted(); });
  }
}

TEST_F(ClusterTest, AServersFileIsLoadedEvenIfAWatcherElsewhereWaitsForIt) {
  add_server();
  RawWatch waiting(at(0), "rig: 'arm' wait: true");
  EXPECT_TRUE(waiting.read().deleted());
  add_server({files.write("arm.rig", kPlanarArm)});
  EXPECT_EQ(CALL_AT(at(0), GetPose, "rig: 'arm'").revision(), 1);
  EXPECT_STATUS(waiting.read_to_end(), UNAVAILABLE, "moving");
}

TEST_F(ClusterTest, ServersThatStartTogetherLoadTheirFileOnce) {
  const std::vector<std::string> command = {program_path("rigcast-server"), "--listen=127.0.0.1:0",
                                            "--database", database.url(),
                                            files.write("arm.rig", kPlanarArm)};
  std::array<Process, 3> started = {Process(command), Process(command), Process(command)};
  for (Process& server : started) {
    ASSERT_TRUE(server.wait_for_output("\n")) << server.err();
    const std::string line = server.out();
    const std::size_t address = line.rfind(' ') + 1;
    const client::Client client({.server = line.substr(address, line.size() - address - 1)});
    EXPECT_EQ(CALL(GetPose, "rig: 'arm'").revision(), 1);
  }
}

TEST_F(ClusterTest, AClipPlaysToAWatcherOnAnotherServer) {
  add_server({source_dir() / "examples/humanoid.rig"});
  add_server({source_dir() / "examples/humanoid.rig"});
  CALL_AT(at(1), Play, "rig: 'humanoid' clip: 'walk' loop: true");
  RawWatch watch(at(1), "rig: 'humanoid'");
  std::uint64_t sequence = watch.read().sequence();
  for (int frame = 0; frame < 10; ++frame) {
    const auto state = watch.read();
    EXPECT_GT(state.sequence(), std::exchange(sequence, state.sequence()));
    EXPECT_TRUE(state.playback().playing());
    EXPECT_FALSE(state.has_snapshot() || state.has_pins() || state.has_presence());
  }
  EXPECT_GE(CALL_AT(at(1), ComputeFk, "rig: 'humanoid'").sequence(), sequence);
}

TEST_F(ClusterTest, TheWebPortOfAnotherServerWatchesAndDrags) {
  if (RIGCAST_HAS_PAGE == 0) GTEST_SKIP() << "the server was built without the page";
  start_with_arm(1);
  const ReservedPort port;
  add_server({"--web", port.address()});
  WebClient page(port.address(), {.user = "bo"});
  const auto watch =
      page.begin("WatchService/WatchRig", from_text<v1::WatchRigRequest>("rig: 'arm'"));
  EXPECT_EQ(page.read<v1::WatchRigResponse>(watch).revision(), 1);
  const auto drag = page.begin(
      "PoseService/Drag",
      from_text<v1::DragRequest>("rig: 'arm' joints { key: 'elbow' value { value: 1 } }"));
  page.half_close(drag);
  EXPECT_EQ(page.finish(drag).status.code(), 0);
  while (page.read<v1::WatchRigResponse>(watch).revision() < 2) continue;
  EXPECT_EQ(page.finish(page.begin("HistoryService/Undo", from_text<v1::UndoRequest>("rig: 'arm'")))
                .status.code(),
            0);
  EXPECT_EQ(CALL_AT(at(0), ListHistory, "rig: 'arm'").changes(0).user(), "bo");
}

TEST_F(ClusterTest, ALimitGivenToOneServerHoldsOnAll) {
  start_with_arm(1);
  add_server({"--max-rigs=2"});
  add_server();
  servers[2]->load("second", kPlanarArm);
  for (const auto& server : servers)
    EXPECT_STATUS(server->load("third", kPlanarArm), RESOURCE_EXHAUSTED, "limit of 2 rigs");
}

}  // namespace
}  // namespace rigcast::test
