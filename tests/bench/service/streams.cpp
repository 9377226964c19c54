// The measurements of watching: many watchers, and one that stalls.

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <future>

#include "common/base/error.h"
#include "rigcast/v1/watch_service.grpc.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/traffic/traffic.h"

namespace rigcast::bench {
namespace {

constexpr int kAudienceSize = 200;
constexpr int kFanOutRounds = 5;
constexpr double kFanOutTarget = 1.5;

// One entry for each round.
struct FanOut {
  std::vector<double> cpu_percent;
  std::vector<double> median_ms;
  std::vector<double> p99_ms;
};

// A step that a watcher skipped counts until a later one arrives, so skipping gains nothing.
std::vector<double> delays_ms(const std::vector<Stamp>& steps,
                              const std::vector<std::vector<Stamp>>& watchers) {
  std::vector<double> delays;
  for (const std::vector<Stamp>& arrivals : watchers) {
    for (const Stamp& step : steps) {
      const auto shown = std::ranges::lower_bound(arrivals, step.sequence, {}, &Stamp::sequence);
      delays.push_back(milliseconds(shown->time - step.time));
    }
  }
  return delays;
}

void run_round(const Measured& contender, bool paced, double duration_s, FanOut& result) {
  Audience audience(contender, kAudienceSize, paced);
  TimedDrag drag(contender);
  audience.wait_for(drag.run(0.5).back().sequence);
  const double cpu_before_s = contender.cpu_s();
  const std::vector<Stamp> steps = drag.run(duration_s);
  audience.wait_for(steps.back().sequence);
  result.cpu_percent.push_back(100 * (contender.cpu_s() - cpu_before_s) / duration_s);
  const std::vector<double> delays = delays_ms(steps, audience.finish());
  result.median_ms.push_back(quantile(delays, 0.5));
  result.p99_ms.push_back(quantile(delays, 0.99));
}

// The server's memory at the start and after each fifth of the time.
std::vector<double> run_stall(const Measured& contender, double duration_s) {
  grpc::ClientContext context;
  const auto stalled = v1::WatchService::Stub(contender.connect()).WatchRig(&context);
  v1::WatchRigRequest open;
  open.set_rig(kHumanoid);
  stalled->Write(open);
  const Audience healthy(contender, 1, true);
  TimedDrag drag(contender);
  std::uint64_t last = drag.run(1).back().sequence;
  std::vector<double> resident_mib = {contender.resident_mib()};
  for (int fifth = 0; fifth < 5; ++fifth) {
    last = drag.run(duration_s / 5).back().sequence;
    healthy.wait_for(last);
    resident_mib.push_back(contender.resident_mib());
  }
  for (v1::WatchRigResponse state; state.sequence() < last;) {
    if (!stalled->Read(&state)) fail(ErrorCode::kUnavailable, "the stalled watcher was dropped");
  }
  context.TryCancel();
  return resident_mib;
}

}  // namespace

void measure_fan_out(double scale) {
  Contest contest;
  Table table({fmt::format("{} watchers, {} Hz, {} bytes a state", kAudienceSize, kDragHertz,
                           contest.state_bytes()),
               "rigcast", "Bare gRPC", "Ratio"});
  for (const bool paced : {false, true}) {
    std::array<FanOut, 2> results;
    for (int round = 0; round < kFanOutRounds; ++round) {
      for (const int side : {0, 1}) {
        run_round(contest.contenders().at(side), paced, 6 * scale, results.at(side));
      }
    }
    const auto add_row = [&](const char* what, std::vector<double> FanOut::*rounds, bool target) {
      const double ours = quantile(results[0].*rounds, 0.5);
      const double bare = quantile(results[1].*rounds, 0.5);
      table.add({fmt::format("{}: {}", paced ? "With credits" : "Unpaced", what), figure(ours),
                 figure(bare),
                 target ? at_most(ours / bare, kFanOutTarget) : figure(ours / bare) + "x"});
    };
    add_row("server CPU, % of a core", &FanOut::cpu_percent, true);
    add_row("median delay, ms", &FanOut::median_ms, false);
    add_row("p99 delay, ms", &FanOut::p99_ms, true);
  }
  table.print();
}

void measure_stalled_watcher(double scale) {
  Contest contest;
  const double duration_s = 300 * scale;
  const auto contenders = contest.contenders();
  auto bare_run =
      std::async(std::launch::async, [&] { return run_stall(contenders[1], duration_s); });
  const std::vector<double> ours = run_stall(contenders[0], duration_s);
  const std::vector<double> bare = bare_run.get();
  Table table({"Resident MiB with a stalled watcher", "rigcast", "Bare gRPC"});
  for (std::size_t i = 0; i < ours.size(); ++i) {
    table.add({fmt::format("After {:.0f} s", duration_s * static_cast<double>(i) / 5),
               fmt::format("{:.2f}", ours[i]), fmt::format("{:.2f}", bare[i])});
  }
  table.print();
}

}  // namespace rigcast::bench
