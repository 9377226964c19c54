#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <random>
#include <thread>

#include "client/drag.h"
#include "client/transfer.h"
#include "client/watch.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/storage/topics.h"
#include "tests/harness/server.h"

namespace rigcast::bench {
namespace {

using namespace std::chrono_literals;

constexpr auto kBusyFor = 5s;

// Hinges n0, n1 and so on, with a clip "wave" that turns the first.
std::string rope(int links) {
  std::string text = "clips { name: 'wave' tracks { joint: 'n0' times: [0, 9] values: [0, 3] } }\n";
  for (int i = 0; i < links; ++i) {
    text += fmt::format(
        "nodes {{ name: 'n{}' parent: '{}' transform {{ translation {{ x: 0.1 }} }} "
        "joint {{ continuous {{ axis {{ {}: 1 }} }} }} }}\n",
        i, i == 0 ? "" : fmt::format("n{}", i - 1), i % 2 == 0 ? 'z' : 'y');
  }
  return text;
}

// The pins pull against each other, so that every frame takes a long solve.
void play_pinned(const test::Server& server, int links) {
  server.load("busy", rope(links));
  std::string pins = "rig: 'busy'";
  for (int i = 1; i <= 32; ++i) {
    pins += fmt::format(" set {{ goal {{ node: 'n{}' pose {{ position {{ x: {} y: {} }} }} }} }}",
                        i * links / 32 - 1, i % 2 == 0 ? links / 10 : -links / 10, i);
  }
  CALL_WITH(UpdatePins, server.connect(), pins);
  CALL_WITH(Play, server.connect(), "rig: 'busy' clip: 'wave' loop: true");
}

// A thousand clips that have nothing in common, each replacing the last.
void use_well(const test::Server& server) {
  server.load("busy", rope(2));
  const client::Client client = server.connect();
  std::mt19937 random(1);
  for (int version = 0; version < 1000; ++version) {
    v1::CreateClipRequest request;
    request.set_rig("busy");
    request.set_name("take");
    request.set_replace(true);
    v1::Track& track = *request.add_tracks();
    track.set_joint("n0");
    for (int key = 0; key < 30'000; ++key) {
      track.add_times(key + std::generate_canonical<double, 53>(random) / 2);
      track.add_values(std::generate_canonical<double, 53>(random));
    }
    client.call<v1::CreateClipResponse>(request);
  }
}

void delete_and_collect(const test::Server& server) {
  CALL_WITH(DeleteRig, server.connect(), "rig: 'busy'");
  // An upload that fits only in the deleted rig's room has it collected at once.
  client::upload_asset(server.connect(), std::string(std::size_t{100} << 20, 'x'));
}

void watch_busy(const test::Server& server, bool stays) {
  const auto end = std::chrono::steady_clock::now() + kBusyFor;
  const auto goes_on = [&] { return std::chrono::steady_clock::now() < end; };
  while (goes_on()) {
    client::watch(server.connect(), "busy", [&](const auto&) { return stays && goes_on(); });
  }
}

// Throws unless reads of the rig itself, and loads of others, are answered meanwhile.
void solve_with_a_replace_waiting(const test::Server& server) {
  std::string goals;
  for (int i = 1; i <= 32; ++i) {
    goals += fmt::format(" goals {{ node: 'n{}' priority: {} pose {{ position {{ x: {} }} }} }}",
                         i * 60, i, i % 2 == 0 ? 90 : -90);
  }
  std::jthread solving([&](const std::stop_token& stop) {
    try {
      CALL_WITH(ApplyIk, server.connect(),
                fmt::format("problem {{ rig: 'busy' max_iterations: 100000 {} }}", goals),
                {.stop = stop});
      throw std::logic_error("the solve was meant to outlast the measurement");
    } catch (const client::RpcError& error) {
      if (error.code() != grpc::CANCELLED) throw;
    }
  });
  std::this_thread::sleep_for(500ms);
  const std::jthread replacing([&] {
    CALL_WITH(LoadRig, server.connect(),
              "rig: 'busy' replace: true description { nodes { name: 'a' } }");
  });
  const client::Client client = server.connect();
  for (int i = 0; i < 10; ++i) {
    std::this_thread::sleep_for(kBusyFor / 10.0);
    CALL_WITH(GetPose, client, "rig: 'busy' page_size: 1", {.timeout = 1s});
    CALL_WITH(LoadRig, client, "rig: 'new' replace: true description { nodes { name: 'a' } }",
              {.timeout = 1s});
  }
  solving.request_stop();
}

// The slowest of `work`, run 20 times a second until it is stopped.
std::jthread keep_timing(double& worst_ms, std::function<void(int)> work) {
  return std::jthread([&worst_ms, work = std::move(work)](const std::stop_token& stop) {
    for (int i = 1; !stop.stop_requested(); ++i) {
      worst_ms = std::max(worst_ms, milliseconds_of([&] { work(i); }));
      std::this_thread::sleep_for(50ms);
    }
  });
}

std::string against(double value, double target, bool met) {
  return fmt::format("{} ({}{})", figure(value), met ? "" : "MISSES ", target);
}

using ServerWork = std::function<void(const test::Server&)>;

std::vector<std::string> beside(const std::string& name, const std::string& humanoid,
                                const ServerWork& prepare, const ServerWork& work) {
  const test::Server server({"--max-storage", "560MiB", "--max-history", "1GiB"});
  prepare(server);
  server.load("playing", humanoid);
  server.load("posed", rope(6));
  const client::Client client = server.connect();
  CALL_WITH(Play, client, "rig: 'playing' clip: 'walk' loop: true");
  std::atomic<int> frames = 0;
  const std::jthread watcher([&](const std::stop_token& stop) {
    client::watch(server.connect(), "playing", [&](const auto&) { return ++frames > 0; },
                  {.stop = stop});
  });
  client::Drag drag(server.connect(), "posed");
  std::this_thread::sleep_for(500ms);

  double write_ms = 0;
  double step_ms = 0;
  double rate_hz = 0;
  {
    const std::jthread writer = keep_timing(write_ms, [&](int i) {
      CALL_WITH(UpdatePose, client,
                fmt::format("rig: 'posed' joints {{ key: 'n0' value {{ value: {} }} }}", i));
    });
    const std::jthread dragger = keep_timing(step_ms, [&](int i) {
      v1::DragRequest step;
      (*step.mutable_joints())["n1"].set_value(i);
      drag.move(step);
      (void)drag.await_answer();
    });
    const int frames_before = frames;
    const double window_ms = milliseconds_of([&] { work(server); });
    rate_hz = 1e3 * (frames - frames_before) / window_ms;
  }
  return {name, against(rate_hz, 55, rate_hz >= 55), against(write_ms, 100, write_ms <= 100),
          figure(step_ms)};
}

}  // namespace

void measure_isolation(const std::string& humanoid) {
  Table table({"Beside", "Frames a second", "Slowest write, ms", "Slowest drag step, ms"});
  table.add(beside(
      "Nothing", humanoid, [](const auto&) {},
      [](const auto&) { std::this_thread::sleep_for(kBusyFor); }));
  table.add(
      beside("Deleting and collecting 480 MB of history", humanoid, use_well, delete_and_collect));
  table.add(beside(
      "200 joints playing with 32 pins", humanoid,
      [](const auto& server) { play_pinned(server, 200); },
      [](const auto& server) { watch_busy(server, true); }));
  table.add(beside(
      "Watches opening on 2,000 joints with 32 pins", humanoid,
      [](const auto& server) { play_pinned(server, 2000); },
      [](const auto& server) { watch_busy(server, false); }));
  const auto play_rope = [](const test::Server& server) {
    server.load("busy", rope(2000));
    CALL_WITH(Play, server.connect(), "rig: 'busy' clip: 'wave' loop: true");
  };
  table.add(beside("A long ApplyIk, with a replace waiting", humanoid, play_rope,
                   solve_with_a_replace_waiting));
  table.print();
}

}  // namespace rigcast::bench
