// Writers and watchers go on while the server is killed and restarted. The seed fixes what each
// writer does and after how many changes each kill comes; the scheduler interleaves them.

#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "client/watch.h"
#include "tests/harness/history/writer.h"
#include "tests/harness/server.h"

namespace rigcast::test {
namespace {

constexpr const char* kCrashRig = "counters";
constexpr int kWriters = 3;
constexpr int kWatchers = 3;
constexpr int kKills = 6;

std::string watcher_name(int index) { return fmt::format("watcher {}", index); }

void record_watch(const client::Client& client, Recording& recording, int index,
                  const std::stop_token& stop) {
  const auto on_state = [&](const v1::WatchRigResponse& message) {
    recording.add(Sighting{watcher_name(index), counters_in(message)});
    return true;
  };
  EXPECT_NO_THROW(client::watch(client, kCrashRig, on_state, {.wait = true, .stop = stop}));
}

void write_through_kills(Server& server, Recording& recording, unsigned seed) {
  std::vector<std::jthread> writers(kWriters);
  for (int i = 0; i < kWriters; ++i) {
    const auto send = [client = server.connect({.user = writer_name(i)})](
                          const auto& request, auto& response) { client.call(request, response); };
    CounterWriter writer(kCrashRig, i, seed, recording, send);
    writers[i] = std::jthread([writer](const std::stop_token& stop) mutable { writer.run(stop); });
  }
  std::mt19937 random(seed);
  for (int kill = 0; kill <= kKills; ++kill) {
    const std::uint64_t goal = recording.latest_revision() + 20 + random() % 60;
    ASSERT_TRUE(wait_until([&] { return recording.latest_revision() >= goal; }));
    if (kill < kKills) server.restart();
  }
}

void expect_retries_answer_as_before(const Server& server, const Recording& recording) {
  std::map<std::string, client::Client> clients;
  for (const Acknowledged& change : recording.changes()) {
    if (!clients.contains(change.user)) {
      clients.emplace(change.user, server.connect({.user = change.user}));
    }
    if (change.undid == 0) {
      ASSERT_EQ(submit(clients.at(change.user), change.request), change.revision);
    }
  }
}

class Crashes : public ::testing::TestWithParam<unsigned> {};

TEST_P(Crashes, WhatClientsSawMatchesTheModel) {
  Server server;
  server.load(kCrashRig, counters_rig());
  Recording recording;
  std::vector<std::jthread> watchers(kWatchers);
  for (int i = 0; i < kWatchers; ++i) {
    watchers[i] = std::jthread([&, i, client = server.connect()](const std::stop_token& stop) {
      record_watch(client, recording, i, stop);
    });
  }
  ASSERT_NO_FATAL_FAILURE(write_through_kills(server, recording, GetParam()));
  for (int i = 0; i < kWatchers; ++i) {
    EXPECT_TRUE(wait_until([&] {
      return recording.latest_seen_by(watcher_name(i)) == recording.latest_revision();
    })) << "the last pose never reached "
        << watcher_name(i);
  }
  watchers.clear();

  server.restart();
  expect_retries_answer_as_before(server, recording);
  recording.expect_every_promise_kept(server.connect(), kCrashRig);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Crashes, ::testing::Values(1, 2, 3));

}  // namespace
}  // namespace rigcast::test
