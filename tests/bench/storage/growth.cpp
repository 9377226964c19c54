#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "client/transfer.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/storage/topics.h"
#include "tests/harness/server.h"

namespace rigcast::bench {
namespace {

void pose_at_random(const client::Client& client, std::mt19937& random) {
  std::uniform_real_distribution<double> number(-0.3, 0.3);
  v1::UpdatePoseRequest request;
  request.set_rig("body");
  request.set_clamp(true);
  *request.mutable_joints() = CALL_WITH(GetPose, client, "rig: 'body'").joints();
  for (auto& [name, joint] : *request.mutable_joints()) {
    if (joint.has_value()) joint.set_value(number(random));
    if (!joint.has_rotation()) continue;
    joint.mutable_rotation()->set_x(number(random));
    joint.mutable_rotation()->set_y(number(random));
    joint.mutable_rotation()->set_z(number(random));
  }
  client.call<v1::UpdatePoseResponse>(request);
}

double megabytes_in(const std::filesystem::path& folder) {
  double bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) bytes += entry.file_size();
  return bytes / 1e6;
}

}  // namespace

void measure_keying(const std::string& humanoid) {
  test::Server server;
  server.load("body", humanoid);
  CALL_WITH(CreateClip, server.connect(), "rig: 'body' name: 'take'");
  std::mt19937 random(1);
  Table table({"Keys", "Clip, MB", "Data folder, MB", "kB a key", "Setting the last key, ms"});
  int keys = 0;
  for (const int wanted : {500, 2000}) {
    const client::Client client = server.connect();
    v1::EditClipResponse keyed;
    double key_ms = 0;
    for (; keys < wanted; ++keys) {
      pose_at_random(client, random);
      key_ms = milliseconds_of([&] {
        keyed =
            CALL_WITH(EditClip, client,
                      fmt::format("rig: 'body' clip: 'take' edits {{ set_keys {{ time: {} }} }}",
                                  keys / 24.0));
      });
    }
    const double clip_mb = client::download_asset(client, keyed.clip().hash()).size() / 1e6;
    server.stop();
    const double folder_mb = megabytes_in(server.data_dir());
    table.add({fmt::to_string(keys), figure(clip_mb), figure(folder_mb),
               figure(1e3 * folder_mb / keys), figure(key_ms)});
    server.restart();
  }
  table.print();
}

void measure_start_up() {
  test::Server server;
  Table table({"Stored rigs", "Start-up, ms"});
  int rigs = 0;
  for (const int wanted : {1, 1000}) {
    const client::Client client = server.connect();
    for (; rigs < wanted; ++rigs) {
      CALL_WITH(LoadRig, client,
                fmt::format("rig: '{0}' description {{ nodes {{ name: '{0}' }} }}", rigs));
    }
    double best_ms = 1e9;
    for (int pass = 0; pass < 5; ++pass) {
      server.stop();
      best_ms = std::min(best_ms, milliseconds_of([&] { server.restart(); }));
    }
    table.add({fmt::to_string(rigs), figure(best_ms)});
  }
  table.print();
}

}  // namespace rigcast::bench
