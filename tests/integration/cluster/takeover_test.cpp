// One fault at a time. The tests in faults/ mix them at random.

#include <grpcpp/generic/generic_stub.h>

#include <csignal>

#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/status.pb.h"
#include "tests/integration/cluster/fixture.h"

namespace rigcast::test {
namespace {

// A HealthCheckResponse is one enum in field 1, as is this message, and 1 is SERVING.
bool is_serving(const client::Client& client) {
  const auto context = client.new_context();
  grpc::CompletionQueue queue;
  grpc::TemplatedGenericStub<v1::WhoAmIRequest, v1::StatusDetails> stub(client.channel());
  const auto call =
      stub.PrepareUnaryCall(context.get(), "/grpc.health.v1.Health/Check", {}, &queue);
  call->StartCall();
  v1::StatusDetails response;
  grpc::Status status;
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  EXPECT_TRUE(status.ok()) << status.error_message();
  return response.code() == 1;
}

TEST_F(ClusterTest, ACallWaitsOutTheDeathOfTheOwner) {
  start_with_arm(2);
  const client::Client survivor = at(1);
  bend_elbow(survivor, 1, "before");
  RawWatch watch(survivor, "rig: 'arm'");
  watch.read();
  RawDrag drag(survivor, "rig: 'arm' joints { key: 'elbow' value { value: 2 } }");
  drag.read();
  servers[0]->kill();
  EXPECT_STATUS(watch.read_to_end(), UNAVAILABLE, "owner");
  EXPECT_STATUS(drag.read_to_end(), UNAVAILABLE, "owner");

  RawWatch opened_meanwhile(survivor, "rig: 'arm'");
  EXPECT_EQ(elbow(survivor), 1);
  EXPECT_EQ(opened_meanwhile.read().revision(), 2);
  EXPECT_EQ(bend_elbow(survivor, 1, "before"), 2);
  EXPECT_EQ(owner_of(survivor, "arm"), servers[1]->address());
}

TEST_F(ClusterTest, AFrozenOwnerWakesToChangeNothingAndShowNothingStale) {
  start_with_arm(2);
  const client::Client sleeper = at(0);
  RawWatch watch(sleeper, "rig: 'arm'");
  RawDrag drag(sleeper, "rig: 'arm' joints { key: 'elbow' value { value: 2 } }");
  drag.read();
  watch.read_until([](const auto& state) { return !state.drags().drags().empty(); });
  RawWatch relayed(at(1), "rig: 'arm'");
  relayed.read();
  watch.read_until([](const auto& state) {
    return state.has_presence() && state.presence().users(0).watches() == 2;
  });

  servers[0]->process().signal(SIGSTOP);
  EXPECT_EQ(bend_elbow(at(1), 1), 2);
  EXPECT_STATUS(relayed.read_to_end(), UNAVAILABLE, "owner");
  drag.send("joints { key: 'elbow' value { value: 2.2 } }");
  drag.half_close();
  RawWatch waiting(sleeper, "rig: 'arm'");
  servers[0]->process().signal(SIGCONT);

  EXPECT_EQ(elbow(sleeper), 1);
  EXPECT_EQ(waiting.read().revision(), 2);
  EXPECT_STATUS(watch.read(), UNAVAILABLE, "");
  EXPECT_STATUS(drag.read(), UNAVAILABLE, "");
  EXPECT_EQ(bend_elbow(sleeper, 0.5), 3);
  EXPECT_EQ(owner_of(sleeper, "arm"), servers[1]->address());
}

// The lease is far longer than a call waits, so only a handover lets these calls through.
TEST_F(ClusterTest, AStoppedOwnerCommitsItsDragsAndHandsOver) {
  start_with_arm(1, {"--lease=600"});
  add_server();
  RawDrag direct(at(0, "ann"), "rig: 'arm' joints { key: 'elbow' value { value: 1 } }");
  RawDrag forwarded(at(1, "bo"), "rig: 'arm' joints { key: 'shoulder' value { value: 0.5 } }");
  direct.read();
  forwarded.read();
  EXPECT_EQ(servers[0]->stop().status, 0);
  EXPECT_STATUS(direct.read_to_end(), UNAVAILABLE, "stopping");
  EXPECT_STATUS(forwarded.read_to_end(), UNAVAILABLE, "stopping");
  EXPECT_EQ(CALL_AT(at(1), ListServers, "").servers_size(), 1);
  const auto pose = CALL_AT(at(1), GetPose, "rig: 'arm'");
  EXPECT_EQ(pose.joints().at("elbow").value(), 1);
  EXPECT_EQ(pose.joints().at("shoulder").value(), 0.5);
}

TEST_F(ClusterTest, ADragThroughAServerThatStopsCommits) {
  start_with_arm(2);
  RawDrag drag(at(1), "rig: 'arm' joints { key: 'elbow' value { value: 1 } }");
  drag.read();
  EXPECT_EQ(servers[1]->stop().status, 0);
  EXPECT_EQ(CALL_AT(at(0), GetPose, "rig: 'arm'").revision(), 2);
  EXPECT_EQ(elbow(at(0)), 1);
}

TEST_F(ClusterTest, WithoutTheDatabaseCallsAndHealthSaySoAndThenRecover) {
  start_with_arm(2, {"--lease=2"});
  const client::Client client = at(0);
  RawWatch watch(client, "rig: 'arm'");
  watch.read();
  EXPECT_TRUE(is_serving(client));
  database.kill();
  for (const client::Client& each : {client, at(1)}) {
    EXPECT_TRUE(wait_until([&] { return !is_serving(each); }));
    const auto request = from_text<v1::GetPoseRequest>("rig: 'arm'");
    EXPECT_STATUS(each.call<v1::GetPoseResponse>(request, {.timeout = std::chrono::seconds(2)}),
                  UNAVAILABLE, "database");
  }
  EXPECT_STATUS(watch.read_to_end(), UNAVAILABLE, "");
  EXPECT_EQ(CALL(WhoAmI, "").name(), "ann");

  database.start();
  for (const client::Client& each : {client, at(1)})
    EXPECT_TRUE(wait_until([&] { return is_serving(each); }));
  EXPECT_EQ(bend_elbow(at(1), 1), 2);
  EXPECT_EQ(elbow(client), 1);
}

TEST_F(ClusterTest, AChangeThatMeetsAFrozenDatabaseIsToldSoAndAppliesOnce) {
  start_with_arm(1, {"--lease=2"});
  const client::Client client = at(0);
  database.freeze();
  EXPECT_STATUS(bend_elbow(client, 1, "once"), UNAVAILABLE, "database");
  database.thaw();
  EXPECT_TRUE(wait_until([&] { return is_serving(client); }));
  EXPECT_EQ(bend_elbow(client, 1, "once"), 2);
}

TEST_F(ClusterTest, OnlyAsynchronousStandbysAreWarnedOf) {
  const Postgres standby(database, Postgres::Standby::kAsynchronous);
  Server& server = add_server();
  EXPECT_EQ(CALL_AT(at(0), ListServers, "").database().asynchronous_standbys(), 1);
  EXPECT_TRUE(wait_until(
      [&] { return server.process().err().find("only asynchronous") != std::string::npos; }));
}

}  // namespace
}  // namespace rigcast::test
