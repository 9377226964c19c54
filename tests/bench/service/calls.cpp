// The measurements of single calls: among many rigs, and after a silence.

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "rigcast/v1/rig_service.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/service/contest.h"

namespace rigcast::bench {
namespace {

using Timings = std::array<std::vector<double>, 2>;

void add_timings(Table& table, const std::string& what, const Timings& times_ms, double fraction) {
  table.add(
      {what, figure(quantile(times_ms[0], fraction)), figure(quantile(times_ms[1], fraction))});
}

// Call by call in turn, so that both meet the same noise.
Timings time_get_poses(Contest& contest, const std::vector<std::string>& rigs) {
  const std::array channels = {contest.contenders()[0].connect(),
                               contest.contenders()[1].connect()};
  Timings times_ms;
  for (std::size_t i = 0; i < 3000; ++i) {
    for (const int side : {0, 1}) {
      times_ms.at(side).push_back(time_get_pose_ms(channels.at(side), rigs[i % rigs.size()]));
    }
  }
  return times_ms;
}

template <class Work>
double time_ms(const Work& work) {
  const auto start = SteadyClock::now();
  work();
  return milliseconds(SteadyClock::now() - start);
}

// Each has a node of its own, so that no two share a structure.
double load_humanoid_ms(const client::Client& client, const std::string& name) {
  static const std::string text = test::read_file(test::source_dir() / "examples/humanoid.rig");
  v1::LoadRigRequest request;
  request.set_file(name + ".rig");
  request.add_files()->set_name(request.file());
  request.mutable_files(0)->set_content(fmt::format("{}\nnodes {{ name: '{}' }}\n", text, name));
  return time_ms([&] { client.call<v1::LoadRigResponse>(request); });
}

double reset_pose_ms(const client::Client& client, const std::string& rig) {
  v1::UpdatePoseRequest request;
  request.set_rig(rig);
  request.set_reset(true);
  return time_ms([&] { client.call<v1::UpdatePoseResponse>(request); });
}

}  // namespace

void measure_many_rigs(double scale) {
  Contest contest;
  const client::Client client = contest.server().connect();
  std::vector<std::string> rigs(std::max<std::size_t>(1, static_cast<std::size_t>(1000 * scale)));
  Table table({fmt::format("{} different humanoids loaded", rigs.size()), "rigcast", "Bare gRPC"});
  const auto add_memory = [&](const char* what) {
    const auto both = contest.contenders();
    table.add({what, figure(both[0].resident_mib()), figure(both[1].resident_mib())});
  };
  add_timings(table, "Before: GetPose, median ms", time_get_poses(contest, {kHumanoid}), 0.5);
  add_memory("Before: resident MiB");

  std::vector<double> loads_ms;
  std::vector<double> changes_ms;
  for (std::size_t i = 0; i < rigs.size(); ++i) {
    rigs[i] = fmt::format("copy_{}", i);
    loads_ms.push_back(load_humanoid_ms(client, rigs[i]));
    changes_ms.push_back(reset_pose_ms(client, rigs[i]));
  }
  const Timings times_ms = time_get_poses(contest, rigs);
  add_timings(table, "GetPose, median ms", times_ms, 0.5);
  add_timings(table, "GetPose, p99 ms", times_ms, 0.99);
  add_memory("Resident MiB");
  table.add({"LoadRig, median ms", figure(quantile(loads_ms, 0.5)), ""});
  table.add({"UpdatePose, synced to disk, median ms", figure(quantile(changes_ms, 0.5)), ""});
  const auto list = [&] { client.call_paged<v1::ListRigsResponse>(v1::ListRigsRequest()); };
  table.add({"ListRigs, ms", figure(time_ms(list)), ""});
  table.add({"Restart after a kill, ms", figure(time_ms([&] { contest.server().restart(); })), ""});
  contest.server().stop();
  const auto bytes = std::filesystem::file_size(contest.server().data_dir() / "rigcast.db");
  table.add({"On disk, MiB", figure(static_cast<double>(bytes) / (1 << 20)), ""});
  table.print();
}

void measure_first_call(double scale) {
  Contest contest;
  const std::array channels = {contest.contenders()[0].connect(),
                               contest.contenders()[1].connect()};
  for (const auto& channel : channels) time_get_pose_ms(channel, kHumanoid);
  const int rounds = std::max(2, static_cast<int>(10 * scale));
  Timings times_ms;
  for (int round = 0; round < rounds; ++round) {
    // Each is idle for ten seconds, and this process for five before either call.
    for (const int side : {0, 1}) {
      std::this_thread::sleep_for(std::chrono::seconds(round + side == 0 ? 10 : 5));
      times_ms.at(side).push_back(time_get_pose_ms(channels.at(side), kHumanoid));
    }
  }
  Table table({"The first GetPose after 10 idle seconds", "rigcast", "Bare gRPC"});
  add_timings(table, "Median ms", times_ms, 0.5);
  add_timings(table, fmt::format("Worst of {}, ms", rounds), times_ms, 1);
  table.print();
}

}  // namespace rigcast::bench
