// A hundred characters playing at 60 Hz, each to a watcher, and what sampling a clip costs.

#include <fmt/format.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <ctime>
#include <thread>

#include "client/watch.h"
#include "common/animation/sampling.h"
#include "common/animation/take.h"
#include "common/kinematics/fk.h"
#include "common/wire/rig_text.h"
#include "rigcast/v1/playback_service.pb.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/harness/server.h"

namespace rigcast::bench {
namespace {

constexpr int kCharacters = 100;
constexpr std::chrono::seconds kWindow{10};

double read_clock_s(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double percent_of_a_core(test::Server& server) {
  clockid_t clock{};
  clock_getcpuclockid(server.process().pid(), &clock);
  const double before_s = read_clock_s(clock);
  std::this_thread::sleep_for(kWindow);
  return 100 * (read_clock_s(clock) - before_s) / kWindow.count();
}

// When each state that was published within the window arrived, after the start of its frame.
void watch_delays(const test::Server& server, const std::string& rig, double from_s,
                  std::vector<double>& delays_ms) {
  client::watch(server.connect(), rig, [&](const v1::WatchRigResponse& state) {
    using google::protobuf::util::TimeUtil;
    const double published_s = 1e-6 * TimeUtil::TimestampToMicroseconds(state.publish_time());
    if (published_s >= from_s + kWindow.count()) return false;
    const double due_s = std::floor(published_s * 60) / 60;
    if (published_s >= from_s) delays_ms.push_back(1e3 * (read_clock_s(CLOCK_REALTIME) - due_s));
    return true;
  });
}

void measure_crowd(const std::string& humanoid) {
  test::Server server;
  for (int i = 0; i < kCharacters; ++i) {
    v1::PlayRequest play;
    play.set_rig(fmt::to_string(i));
    play.set_clip("walk");
    play.set_loop(true);
    server.load(play.rig(), humanoid);
    server.connect().call<v1::PlayResponse>(play);
  }
  Table table({"100 humanoids walking", "Server CPU, % of a core",
               "Frames a second, slowest watcher", "Delay p50, ms", "Delay p99, ms"});
  table.add({"Nobody watching", figure(percent_of_a_core(server)), "", "", ""});

  constexpr std::chrono::seconds kWarmUp{2};
  const double from_s = read_clock_s(CLOCK_REALTIME) + kWarmUp.count();
  std::vector<std::vector<double>> delays_ms(kCharacters);
  std::vector<std::jthread> watchers;
  watchers.reserve(kCharacters);
  for (int i = 0; i < kCharacters; ++i) {
    watchers.emplace_back(
        [&, i] { watch_delays(server, fmt::to_string(i), from_s, delays_ms[i]); });
  }
  std::this_thread::sleep_for(kWarmUp);
  const double cpu = percent_of_a_core(server);
  watchers.clear();

  std::vector<double> all_ms;
  double slowest = kUnbounded;
  for (const std::vector<double>& each : delays_ms) {
    slowest = std::min(slowest, static_cast<double>(each.size()) / kWindow.count());
    all_ms.insert(all_ms.end(), each.begin(), each.end());
  }
  table.add({"A watcher each", figure(cpu), figure(slowest), figure(quantile(all_ms, 0.5)),
             figure(quantile(all_ms, 0.99))});
  table.print();
}

template <class Work>
double nanoseconds_each(Work work) {
  constexpr int kRounds = 100'000;
  const double before_s = read_clock_s(CLOCK_THREAD_CPUTIME_ID);
  for (int i = 0; i < kRounds; ++i) work(i * 1.2 / kRounds);
  return 1e9 * (read_clock_s(CLOCK_THREAD_CPUTIME_ID) - before_s) / kRounds;
}

// The walk as motion capture has it: 120 linear keys a second for a minute.
Clip captured_walk(const Skeleton& skeleton) {
  Take take(skeleton, {});
  Pose pose = skeleton.rest_pose;
  for (int key = 0; key < 7200; ++key) {
    sample_clip(skeleton.clips[skeleton.clip_index.at("walk")], key % 144 / 120.0, pose);
    take.add(key / 120.0, pose);
  }
  return {"captured", {.data = std::make_shared<const Motion>(take.motion())}};
}

void measure_sampling(const std::string& humanoid) {
  Rig rig = wire::parse_rig_text(humanoid);
  rig.graph.clips.push_back(captured_walk(compile(rig)));
  const Skeleton skeleton = compile(std::move(rig));
  Pose pose = skeleton.rest_pose;
  std::vector<Eigen::Affine3d> world;
  const double fk_ns =
      nanoseconds_each([&](double) { forward_kinematics(skeleton, pose, world); }) /
      static_cast<double>(skeleton.joints.size());

  Table table({"Sampling a clip", "ns a joint", "Against FK of a joint"});
  for (const auto& [name, label] : {std::pair{"walk", "Smooth, 3 to 9 keys a track"},
                                    std::pair{"captured", "Linear, 7,200 keys a track"}}) {
    const SkeletonClip& clip = skeleton.clips[skeleton.clip_index.at(name)];
    const double ns = nanoseconds_each([&](double time_s) { sample_clip(clip, time_s, pose); }) /
                      static_cast<double>(clip.targets.size());
    table.add({label, figure(ns), at_least(ns / fk_ns)});
  }
  table.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  const std::string humanoid =
      rigcast::test::read_file(rigcast::test::source_dir() / "examples" / "humanoid.rig");
  rigcast::bench::measure_crowd(humanoid);
  rigcast::bench::measure_sampling(humanoid);
}
