// A playing rig, watched at its owner or through other servers.

#include <fmt/format.h>

#include <set>

#include "rigcast/v1/playback_service.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/cluster/cluster.h"
#include "tests/bench/traffic/traffic.h"

namespace rigcast::bench {
namespace {

constexpr std::chrono::seconds kWarmUp{1};
constexpr std::chrono::seconds kWindow{3};

void start_walking(const client::Client& client) {
  v1::PlayRequest play;
  play.set_rig(kHumanoid);
  play.set_clip("walk");
  play.set_loop(true);
  client.call<v1::PlayResponse>(play);
}

void stop_walking(const client::Client& client) {
  v1::StopPlaybackRequest stop;
  stop.set_rig(kHumanoid);
  client.call<v1::StopPlaybackResponse>(stop);
}

struct Window {
  SteadyClock::time_point start;
  SteadyClock::time_point end;
  double owner_cpu_s = 0;
  double serving_cpu_s = 0;  // Of all the servers that have watchers.

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(end - start).count();
  }
};

Window play_for_a_while(const Measured& owner, const std::vector<Measured>& serving) {
  const auto serving_cpu_s = [&] {
    double total = 0;
    for (const Measured& server : serving) total += server.cpu_s();
    return total;
  };
  const client::Client client({.server = owner.address});
  start_walking(client);
  std::this_thread::sleep_for(kWarmUp);
  Window window{SteadyClock::now(), {}, -owner.cpu_s(), -serving_cpu_s()};
  std::this_thread::sleep_for(kWindow);
  window.owner_cpu_s += owner.cpu_s();
  window.serving_cpu_s += serving_cpu_s();
  window.end = SteadyClock::now();
  stop_walking(client);
  return window;
}

struct Received {
  double states = 0;
  double frames = 0;  // Each counts once for each server that passed it to any watcher.
};

void count_arrivals(Audience& audience, const Window& window, Received& received) {
  std::set<std::uint64_t> frames;
  for (const std::vector<Stamp>& arrivals : audience.finish()) {
    for (const Stamp& arrival : arrivals) {
      if (arrival.time < window.start || arrival.time >= window.end) continue;
      ++received.states;
      frames.insert(arrival.sequence);
    }
  }
  received.frames += static_cast<double>(frames.size());
}

// With no `others`, all watch at the owner.
std::vector<std::string> watched_row(const MeasuredCluster& cluster, int watchers, int others) {
  std::vector<Measured> serving(std::max(others, 1), cluster.owner());
  for (int i = 0; i < others; ++i) serving[i] = cluster.other(i);
  std::deque<Audience> audiences;
  for (const Measured& server : serving) {
    audiences.emplace_back(server, watchers / std::max(others, 1), /*paced=*/true);
  }
  const Window window = play_for_a_while(cluster.owner(), serving);
  Received received;
  for (Audience& audience : audiences) count_arrivals(audience, window, received);
  cluster.require_same_owner();
  return {fmt::to_string(watchers),
          others == 0 ? "the owner" : fmt::format("{} other{}", others, others > 1 ? "s" : ""),
          figure(100 * window.owner_cpu_s / window.seconds()),
          figure(received.frames / std::max(others, 1) / window.seconds()),
          figure(received.states / watchers / window.seconds()),
          figure(1e6 * window.serving_cpu_s / received.states)};
}

}  // namespace

void measure_watchers(const MeasuredCluster& cluster) {
  Table table({"Watchers", "Through", "Owner, % of a core", "Frames a second, each server",
               "States a second, each watcher", "CPU a state, us"});
  for (const int others : {1, 2, 4, 0}) {
    for (const int watchers : {200, 2000}) table.add(watched_row(cluster, watchers, others));
  }
  table.print();
}

}  // namespace rigcast::bench
