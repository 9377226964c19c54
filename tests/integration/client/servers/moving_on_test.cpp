#include <sys/wait.h>

#include <csignal>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "client/drag.h"
#include "client/joint_stream.h"
#include "client/transfer.h"
#include "client/watch.h"
#include "rigcast/v1/cluster_service.pb.h"
#include "tests/integration/client/cli/fixture.h"
#include "tests/integration/client/servers/fixture.h"

namespace rigcast::test {
namespace {

// Follows the arm, and remembers whose it last saw.
class RigIdWatcher {
 public:
  explicit RigIdWatcher(const client::Client& client)
      : thread_([this, client](const std::stop_token& stop) {
          const auto on_state = [this](const v1::WatchRigResponse& state) {
            const std::lock_guard lock(mutex_);
            rig_id_ = state.rig_id();
            return true;
          };
          client::watch(client, "arm", on_state, {.stop = stop});
        }) {}

  bool comes_to(const Server& server) {
    const std::string wanted = arm_pose(server.connect()).rig_id();
    return wait_until([&] {
      const std::lock_guard lock(mutex_);
      return rig_id_ == wanted;
    });
  }

 private:
  std::mutex mutex_;
  std::string rig_id_;
  std::jthread thread_;
};

// Its threads may go on for a moment after the signal is sent, so this waits for them to stop.
void freeze(Server& server) {
  server.process().signal(SIGSTOP);
  siginfo_t how{};
  ASSERT_EQ(waitid(P_PID, server.process().pid(), &how, WSTOPPED | WNOWAIT), 0);
}

v1::DragRequest elbow_step(double angle_rad) {
  v1::DragRequest step;
  (*step.mutable_joints())["elbow"].set_value(angle_rad);
  return step;
}

Finished run_cli_at(const std::string& list, Words words) {
  words.insert(words.begin(), program_path("rigcast"));
  return run(words, {.environment = {{"RIGCAST_SERVER", list}}});
}

TEST(ServerLists, AreReadWithoutSpacesAndRepeats) {
  const client::Client listed({.server = "127.0.0.1:1, [::1]:2 ,127.0.0.1:1"});
  EXPECT_THAT(listed.addresses(), ::testing::ElementsAre("127.0.0.1:1", "[::1]:2"));
  EXPECT_EQ(listed.options().server, "127.0.0.1:1, [::1]:2 ,127.0.0.1:1");
  EXPECT_EQ(client::Client({.server = "127.0.0.1:1,\n\t127.0.0.1:2,\n"}).addresses().size(), 2U);
  for (const char* bad :
       {"127.0.0.1:1 127.0.0.1:2,", "localhost;localhost:1,", ",", "127.0.0.1:1,localhost"}) {
    EXPECT_THAT([&] { const client::Client unused({.server = bad}); },
                fails_with(grpc::INVALID_ARGUMENT, fmt::format("in '{}' is not HOST:PORT", bad)));
  }
}

TEST(ServerLists, SpreadTheirClients) {
  std::set<std::string> chosen;
  for (int i = 0; i < 100; ++i) {
    chosen.insert(
        client::Client({.server = "127.0.0.1:1,127.0.0.1:2,127.0.0.1:3"}).current_server());
  }
  EXPECT_EQ(chosen.size(), 3U);
}

TEST(ServerLists, AreNotWaitedForIfNoneEverAnsweredAndTheErrorNamesEach) {
  const std::array<ReservedPort, 2> ports;
  const std::string list = ports[0].address() + "," + ports[1].address();
  const std::string tried =
      fmt::format("tried {} (no server is running there), {} (no server is running there)",
                  ports[0].address(), ports[1].address());
  const client::Client listed({.server = list, .retry_for = std::chrono::hours(1)});
  EXPECT_THAT([&] { arm_pose(listed); }, fails_with(grpc::UNAVAILABLE, tried));
  for (const Words& words : {Words{"watch", "arm"}, Words{"drag", "arm", "tool"}}) {
    const Finished finished = run_cli_at(list, words);
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr(tried));
  }
}

TEST_F(ListedServers, AFirstConnectionSkipsDeadAndFrozenAddresses) {
  servers[0].kill();
  freeze(servers[1]);
  const std::string alive = servers[2].address();
  for (int i = 0; i < 4; ++i) {
    const client::Client fresh({.server = list, .retry_for = {}});
    EXPECT_EQ(arm_pose(fresh).revision(), 1U);
    EXPECT_EQ(fresh.current_server(), alive);
  }
  EXPECT_THAT(run_cli_at(list, {"whoami"}).out, AllOf(HasSubstr(alive), Not(HasSubstr(","))));
  const TempDir folder;
  EXPECT_EQ(run_cli_at(list, {"backup", folder.path() / "copy"}).status, 0);
}

TEST_F(ListedServers, CallsStayWithAServerUntilItGoes) {
  const std::string first = arm_pose(connection).rig_id();
  for (int i = 0; i < 10; ++i) EXPECT_EQ(arm_pose(connection).rig_id(), first);
  Server& stopped = current();
  stopped.stop();
  connection.call<v1::UpdatePoseResponse>(bending_elbow(0.5));
  EXPECT_EQ(elbow_at(current()), 0.5);
  current().kill();
  EXPECT_EQ(client::download_asset(connection, client::upload_asset(connection, "bytes")), "bytes");

  current().kill();
  auto waiting = std::async(std::launch::async, [&] { return arm_pose(connection).rig_id(); });
  stopped.restart();
  EXPECT_EQ(waiting.get(), first);
}

TEST_F(ListedServers, WatchesAndJointStreamsGoOnAtAnother) {
  client::JointStream stream(connection, "arm");
  stream.send(std::array<std::string, 1>{"elbow"}, std::array{0.25});
  RigIdWatcher watcher(connection);
  ASSERT_TRUE(watcher.comes_to(current()));
  current().kill();
  stream.keep();
  // The two may have found different servers, but only one is left after this.
  current().stop();
  stream.keep();
  EXPECT_EQ(arm_pose(connection).joints().at("elbow").value(), 0.25);
  EXPECT_TRUE(watcher.comes_to(current()));
}

TEST_F(ListedServers, AnOpenDragEndsWithItsServerAndTheNextGoesElsewhere) {
  client::Drag lost(connection, "arm");
  lost.move(elbow_step(0.5));
  ASSERT_TRUE(lost.await_answer());
  Server& killed = current();
  killed.kill();
  EXPECT_THAT([&] { lost.finish(); },
              fails_with(grpc::UNAVAILABLE, "lost the server at " + killed.address()));

  client::Drag next(connection, "arm");
  next.move(elbow_step(1));
  EXPECT_TRUE(next.finish().committed());
  EXPECT_EQ(elbow_at(current()), 1);
}

TEST_F(ListedServers, EveryKindOfCallLeavesAFrozenServer) {
  current().kill();  // So that all end up on the same one.
  // More than the socket holds. Sending it once widens gRPC's window, which then holds nothing
  // back.
  const std::string bytes(16 << 20, 'x');
  client::upload_asset(connection, bytes);
  RigIdWatcher watcher(connection);
  client::JointStream stream(connection, "arm");
  stream.send(std::array<std::string, 1>{"shoulder"}, std::array{0.25});
  Server& frozen = current();
  ASSERT_TRUE(watcher.comes_to(frozen));
  freeze(frozen);

  client::Drag drag(connection, "arm");
  drag.move(elbow_step(1));
  auto hash =
      std::async(std::launch::async, [&] { return client::upload_asset(connection, bytes); });
  arm_pose(connection);
  ASSERT_NE(&current(), &frozen);
  EXPECT_TRUE(drag.finish().committed());
  EXPECT_TRUE(client::download_asset(connection, hash.get()) == bytes);
  stream.keep();
  stream.finish();
  EXPECT_TRUE(watcher.comes_to(current()));
  EXPECT_EQ(elbow_at(current()), 1);
  EXPECT_EQ(arm_pose(connection).joints().at("shoulder").value(), 0.25);
}

TEST_F(ListedServers, ACallThatRunsOutOfTimeSendsTheNextElsewhere) {
  arm_pose(connection);
  Server& frozen = current();
  freeze(frozen);
  EXPECT_THAT([&] { arm_pose(connection, {.timeout = std::chrono::milliseconds(100)}); },
              fails_with(grpc::DEADLINE_EXCEEDED, frozen.address()));
  EXPECT_NE(&current(), &frozen);
}

TEST_F(Cli, ALoneServerListsItselfAsTheOwnerOfAll) {
  const Finished finished = server.cli({"servers"});
  EXPECT_THAT(finished.out, ContainsRegex("\narm +" + server.address()));
  EXPECT_EQ(finished.err, "");
  const auto reply = json<v1::ListServersResponse>({"servers"});
  ASSERT_EQ(reply.servers_size(), 1);
  EXPECT_EQ(reply.servers(0).rig_count(), 1U);
}

}  // namespace
}  // namespace rigcast::test
