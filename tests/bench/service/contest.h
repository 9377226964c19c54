#pragma once

#include <grpcpp/channel.h>

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "tests/bench/bench/race.h"
#include "tests/bench/traffic/measured.h"
#include "tests/harness/server.h"

namespace rigcast::bench {

// A fresh rigcast-server that holds the humanoid, and a bare server primed with its messages.
class Contest {
 public:
  Contest();

  // rigcast, then the bare one.
  [[nodiscard]] std::array<Measured, 2> contenders();
  [[nodiscard]] test::Server& server() { return server_; }
  [[nodiscard]] std::size_t state_bytes() const { return state_bytes_; }

 private:
  void take_samples();

  test::Server server_;
  std::size_t state_bytes_ = 0;
  test::TempDir samples_;
  test::ReservedPort bare_port_;
  std::unique_ptr<test::Process> bare_;
};

double milliseconds(SteadyClock::duration duration);

// The time that one GetPose takes.
double time_get_pose_ms(const std::shared_ptr<grpc::Channel>& channel, const std::string& rig);

// Each prints a table. `scale` shortens its durations and counts; 1 is the full run.
void measure_fan_out(double scale);
void measure_many_rigs(double scale);
void measure_first_call(double scale);
void measure_stalled_watcher(double scale);

}  // namespace rigcast::bench
