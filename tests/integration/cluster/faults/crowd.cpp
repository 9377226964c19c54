#include "tests/integration/cluster/faults/crowd.h"

#include "client/watch.h"

namespace rigcast::test {
namespace {

using std::chrono::milliseconds;

// Shorter than a lease, so that calls are given up while a frozen server still holds them.
constexpr milliseconds kAttemptTime{700};
// This keeps the changes of one history within the 10,000 that a rig remembers.
constexpr milliseconds kPauseBetweenCalls{15};

std::string roaming_watcher(std::size_t index) { return fmt::format("watcher {}", index); }

// It stays with one server, so a read is always waiting there when that wakes from a freeze.
void keep_reading(const client::Client& server, const std::string& name, Recording& recording,
                  const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      const std::uint64_t at_least = recording.latest_revision();
      recording.add(
          Sighting{name, read_counters(server, kCountersRig, {.timeout = kAttemptTime}), at_least});
    } catch (const client::RpcError& error) {
      ASSERT_TRUE(leaves_outcome_open(error)) << name << ": " << error.what();
    }
    std::this_thread::sleep_for(kPauseBetweenCalls);
  }
}

// It moves to the next server when its stream ends, and after every so many states.
void keep_watching(const std::vector<client::Client>& servers, std::size_t index,
                   Recording& recording, const std::stop_token& stop) {
  constexpr int kStatesAtOneServer = 50;
  for (std::size_t turn = index; !stop.stop_requested(); ++turn) {
    std::stop_source leave;
    const std::stop_callback relay(stop, [&] { leave.request_stop(); });
    const std::uint64_t at_least = recording.latest_revision();
    int states = 0;
    const auto on_state = [&](const v1::WatchRigResponse& state) {
      recording.add(Sighting{roaming_watcher(index), counters_in(state), at_least});
      return ++states < kStatesAtOneServer;
    };
    try {
      client::watch(
          servers[turn % servers.size()], kCountersRig, on_state,
          {.on_lost = [&](const auto&) { leave.request_stop(); }, .stop = leave.get_token()});
    } catch (const client::RpcError& error) {
      ASSERT_TRUE(leaves_outcome_open(error) || stop.stop_requested()) << error.what();
      std::this_thread::sleep_for(kPauseBetweenCalls);
    }
  }
}

}  // namespace

Crowd::Crowd(const Testbed& testbed, Recording& recording, unsigned seed)
    : testbed_(testbed), recording_(recording) {
  for (int i = 0; i < kWriters; ++i) {
    const auto send = [at_once =
                           through_any_of(testbed.connect(writer_name(i)), seed + i, kAttemptTime)](
                          const auto& request, auto& response) {
      std::this_thread::sleep_for(kPauseBetweenCalls);
      at_once(request, response);
    };
    CounterWriter& writer = writers_.emplace_back(kCountersRig, i, seed, recording, send);
    writing_.emplace_back([&writer](const std::stop_token& stop) { writer.run(stop); });
  }
  for (std::size_t i = 0; i < Testbed::kMachines; ++i) {
    observing_.emplace_back(
        [&, i, servers = testbed.connect("reader")](const std::stop_token& stop) {
          keep_reading(servers[i], fmt::format("reader {}", i), recording, stop);
        });
    observing_.emplace_back(
        [&, i, servers = testbed.connect("watcher")](const std::stop_token& stop) {
          keep_watching(servers, i, recording, stop);
        });
  }
}

void Crowd::finish() {
  writing_.clear();
  for (CounterWriter& writer : writers_) writer.repeat_refused_undos();
  for (std::size_t i = 0; i < Testbed::kMachines; ++i) {
    EXPECT_TRUE(wait_until([&] {
      return recording_.latest_seen_by(roaming_watcher(i)) == recording_.latest_revision();
    })) << "the last pose never reached "
        << roaming_watcher(i);
  }
  observing_.clear();
  expect_retries_answer_as_before();
}

void Crowd::expect_retries_answer_as_before() const {
  std::map<std::string, CounterWriter::Send> users;
  for (const Acknowledged& change : recording_.changes()) {
    if (change.undid != 0) continue;
    CounterWriter::Send& send = users[change.user];
    if (!send) send = through_any_of(testbed_.connect(change.user), users.size(), kPatience);
    v1::UpdatePoseResponse response;
    send(change.request, response);
    ASSERT_EQ(response.revision(), change.revision) << "a retry by " << change.user;
  }
}

}  // namespace rigcast::test
