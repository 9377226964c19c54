// Writers and watchers go on while the server is killed and restarted. The seed fixes what each
// writer does and after how many changes each kill comes; the scheduler interleaves them.

#include <gtest/gtest.h>

#include <random>
#include <thread>

#include "client/watch.h"
#include "tests/harness/server.h"
#include "tests/integration/server/durability/recording.h"

namespace rigcast::test {
namespace {

constexpr const char* kCrashRig = "counters";
constexpr int kWriters = 3;
constexpr int kWatchers = 3;
constexpr int kKills = 6;

class Writer {
 public:
  Writer(const Server& server, Recording& recording, int index, unsigned seed)
      : name_(fmt::format("writer {}", index)),
        client_(server.connect({.user = name_})),
        recording_(recording),
        random_(seed * kWriters + index),
        next_value_(1e6 * (index + 1)) {}

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        step();
      } catch (const client::RpcError& error) {
        // A lost race, or nothing to undo. The checkers show that these changed nothing.
        if (error.code() != grpc::ABORTED && error.code() != grpc::FAILED_PRECONDITION) {
          FAIL() << name_ << ": " << error.what();
        }
      }
    }
  }

 private:
  void step() {
    const auto choice = random_() % 8;
    if (choice == 0) {
      v1::UndoRequest request;
      request.set_rig(kCrashRig);
      const v1::Change change = client_.call<v1::UndoResponse>(request).change();
      recording_.add(Acknowledged{change.revision(), name_, {}, change.target_revision()});
      return;
    }
    Counters values;
    for (int i = 0; i < 2; ++i) {
      values[kCounterNames.at(random_() % kCounterNames.size())] = ++next_value_;
    }
    v1::UpdatePoseRequest request = set_counters(kCrashRig, values);
    request.set_request_id(fmt::to_string(next_value_));
    if (choice < 4) {
      const std::uint64_t at_least = recording_.latest_revision();
      const CountersAt state = read_counters(client_, kCrashRig);
      recording_.add(Sighting{name_, state, at_least});
      request.set_expected_revision(state.revision);
    }
    recording_.add(Acknowledged{submit(client_, request), name_, request});
  }

  std::string name_;
  client::Client client_;
  Recording& recording_;
  std::mt19937 random_;
  double next_value_;
};

std::string watcher_name(int index) { return fmt::format("watcher {}", index); }

void record_watch(const client::Client& client, Recording& recording, int index,
                  const std::stop_token& stop) {
  const auto on_state = [&](const v1::WatchRigResponse& message) {
    CountersAt state{.revision = message.revision()};
    for (int i = 0; i < message.pose_size(); ++i)
      state.values[kCounterNames.at(i)] = message.pose(i);
    recording.add(Sighting{watcher_name(index), state});
    return true;
  };
  EXPECT_NO_THROW(client::watch(client, kCrashRig, on_state, {.wait = true, .stop = stop}));
}

void write_through_kills(Server& server, Recording& recording, unsigned seed) {
  std::vector<std::jthread> writers(kWriters);
  for (int i = 0; i < kWriters; ++i) {
    Writer writer(server, recording, i, seed);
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
  const CountersAt last = read_counters(server.connect(), kCrashRig);
  recording.add(Sighting{"the last reader", last, recording.latest_revision()});
  v1::ListHistoryRequest list;
  list.set_rig(kCrashRig);

  ASSERT_NO_FATAL_FAILURE(recording.check_each_change_applied_once(last.revision));
  recording.check_expected_revisions_held();
  recording.check_sightings_match_the_model();
  recording.check_nobody_went_back_in_time();
  recording.check_history_names_the_authors(
      server.connect().call_paged<v1::ListHistoryResponse>(list));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Crashes, ::testing::Values(1, 2, 3));

}  // namespace
}  // namespace rigcast::test
