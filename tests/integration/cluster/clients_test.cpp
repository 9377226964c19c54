// Clients that are given all the addresses of a cluster.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <thread>

#include "client/batch.h"
#include "client/joint_stream.h"
#include "client/watch.h"
#include "tests/integration/cluster/fixture.h"

namespace rigcast::test {
namespace {

// Changes the arm without a pause and watches it, and fails the test on any error, any change that
// is lost or applied twice, and any state out of order.
class BusyUser {
 public:
  explicit BusyUser(const client::Client& client)
      : writer_(
            [this, client](const std::stop_token& stop) { EXPECT_NO_THROW(write(client, stop)); }),
        watcher_([this, client](const std::stop_token& stop) {
          EXPECT_NO_THROW(watch(client, stop));
        }) {}

  // Whether changes that begin after now are stored, and reach the watcher.
  [[nodiscard]] bool gets_on() const {
    const std::uint64_t wanted = stored_ + 3;
    return wait_until([&] { return stored_ >= wanted && seen_ >= wanted; });
  }

 private:
  void write(const client::Client& client, const std::stop_token& stop) {
    v1::UpdatePoseRequest request;
    request.set_rig("arm");
    for (int i = 1; !stop.stop_requested(); ++i) {
      (*request.mutable_joints())["elbow"].set_value(std::sin(i));
      ASSERT_EQ(client.call<v1::UpdatePoseResponse>(request).revision(), stored_ + 1);
      ++stored_;
    }
  }

  void watch(const client::Client& client, const std::stop_token& stop) {
    const auto on_state = [this](const v1::WatchRigResponse& state) {
      EXPECT_GE(state.revision(), seen_.exchange(state.revision()));
      return true;
    };
    client::watch(client, "arm", on_state, {.stop = stop});
  }

  std::atomic<std::uint64_t> stored_ = 1;
  std::atomic<std::uint64_t> seen_ = 0;
  std::jthread writer_;
  std::jthread watcher_;
};

class ListedCluster : public ClusterTest {
 protected:
  ListedCluster() {
    start_with_arm(3);
    list = fmt::format("{},{},{}", servers[0]->address(), servers[1]->address(),
                       servers[2]->address());
  }

  // One that starts at the owner, so that losing that server costs it both at once.
  [[nodiscard]] client::Client client_at_owner() const {
    while (true) {
      client::Client listed({.server = list, .retry_for = kPatience});
      if (owner_of(listed, "arm") == listed.current_server()) return listed;
    }
  }

  std::string list;
};

TEST_F(ListedCluster, NoCallFailsInARollingRestartAndStreamsResume) {
  const client::Client listed = client_at_owner();
  const BusyUser user(listed);
  client::JointStream stream(listed, "arm");
  stream.send(std::vector<std::string>{"lift"}, std::vector{1.5});
  ASSERT_TRUE(user.gets_on());
  for (const auto& server : servers) {
    EXPECT_EQ(server->stop().status, 0);
    ASSERT_TRUE(user.gets_on());
    server->restart();
  }
  EXPECT_TRUE(wait_until(
      [&] { return CALL_AT(listed, GetPose, "rig: 'arm'").joints().at("lift").value() == 1.5; }));
}

TEST_F(ListedCluster, WorkGoesOnWhenTheOwnerIsKilled) {
  const client::Client listed = client_at_owner();
  const BusyUser user(listed);
  ASSERT_TRUE(user.gets_on());
  servers[0]->kill();
  ASSERT_TRUE(user.gets_on());

  const std::string owner = owner_of(listed, "arm");
  EXPECT_NE(owner, servers[0]->address());
  const Finished shown = run({program_path("rigcast"), "servers", "--server", list});
  EXPECT_THAT(shown.out, ::testing::ContainsRegex("\narm +" + owner));
  EXPECT_THAT(shown.err, ::testing::HasSubstr("no standby"));
}

TEST_F(ListedCluster, WorkGoesOnWhenTheOwnerFreezesAndWhenItWakes) {
  const client::Client listed = client_at_owner();
  const BusyUser user(listed);
  ASSERT_TRUE(user.gets_on());
  servers[0]->process().signal(SIGSTOP);
  ASSERT_TRUE(wait_until([&] { return listed.current_server() != servers[0]->address(); }));
  ASSERT_TRUE(user.gets_on());
  servers[0]->process().signal(SIGCONT);
  EXPECT_TRUE(wait_until([&] { return code_of([&] { elbow(at(0)); }) == grpc::OK; }));
  EXPECT_TRUE(user.gets_on());
}

TEST_F(ListedCluster, ASpreadBatchOutlivesTheOwnerAndGivesTheAnswersOfOneServer) {
  constexpr int kRows = 60'000;
  bend_elbow(at(0), -1);  // Every row starts from the rig's pose, which all must therefore have.
  auto request = from_text<v1::BatchSolveIkRequest>(
      "problem { rig: 'arm' goals { node: 'tool' pose { position {} } } }");
  for (int row = 0; row < kRows; ++row) {
    for (const double x : {1.5 + 0.4 * std::sin(row), 0.5 * std::cos(0.1 * row), 0.0}) {
      request.add_targets(x);
    }
  }
  std::vector<double> alone;
  client::solve_ik_batch(at(0), request, kRows, [&](const auto& piece) {
    alone.insert(alone.end(), piece.values().begin(), piece.values().end());
  });
  ASSERT_EQ(alone.size(), 2U * kRows);

  std::vector<double> spread;
  client::solve_ik_batch(client_at_owner(), request, kRows, [&](const auto& piece) {
    spread.insert(spread.end(), piece.values().begin(), piece.values().end());
    if (spread.size() > 2000 && servers[0]->process().running()) servers[0]->kill();
  });
  EXPECT_TRUE(spread == alone);
}

}  // namespace
}  // namespace rigcast::test
