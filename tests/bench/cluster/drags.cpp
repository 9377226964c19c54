// A drag step at the rig's owner and through another server, beside a server that does no work.

#include <grpcpp/grpcpp.h>

#include <array>
#include <thread>

#include "common/base/error.h"
#include "rigcast/v1/pose_service.grpc.pb.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/cluster/cluster.h"

namespace rigcast::bench {
namespace {

constexpr int kDragRounds = 7;

struct StepCosts {
  std::vector<double> trips_us;
  std::vector<double> cpu_us;  // For a step, in each round.
};

// Drags through the first of the servers for a second, and counts the CPU time of them all. Returns
// the last reply.
v1::DragResponse add_drag_round(const std::vector<Measured>& servers, StepCosts& costs) {
  const auto cpu_us = [&] {
    double total = 0;
    for (const Measured& server : servers) total += 1e6 * server.cpu_s();
    return total;
  };
  grpc::ClientContext context;
  const auto drag = v1::PoseService::Stub(servers.front().connect()).Drag(&context);
  v1::DragResponse reply;
  const auto take_step = [&](const v1::DragRequest& step) {
    if (drag->Write(step) && drag->Read(&reply)) return;
    fail(ErrorCode::kUnavailable, "the drag failed: {}", drag->Finish().error_message());
  };
  take_step(drag_step(1));

  const double cpu_before_us = cpu_us();
  const auto start = SteadyClock::now();
  for (int i = 1; i <= kDragHertz; ++i) {
    const v1::DragRequest step = drag_step(i + 1);
    std::this_thread::sleep_until(start + i * std::chrono::microseconds(1'000'000 / kDragHertz));
    const auto sent = SteadyClock::now();
    take_step(step);
    costs.trips_us.push_back(
        std::chrono::duration<double, std::micro>(SteadyClock::now() - sent).count());
  }
  costs.cpu_us.push_back((cpu_us() - cpu_before_us) / kDragHertz);

  // So that each round starts from the same pose, and no commit falls into the next.
  v1::DragResponse last = reply;
  v1::DragRequest cancel;
  cancel.set_cancel(true);
  take_step(cancel);
  context.TryCancel();
  return last;
}

}  // namespace

void measure_drag_steps(const MeasuredCluster& cluster) {
  StepCosts warm_up;
  const test::TempDir samples;
  samples.write("step", add_drag_round({cluster.owner()}, warm_up).SerializeAsString());
  for (const char* unused : {"state", "reply"}) samples.write(unused, "");
  const test::ReservedPort port;
  test::Process bare(
      {test::program_path("bench-service"), "--bare", port.address(), samples.path()});
  if (!bare.wait_for_output("listening")) {
    fail(ErrorCode::kUnavailable, "the bare server did not start: {}", bare.err());
  }

  std::array<StepCosts, 3> costs;
  for (int round = 0; round < kDragRounds; ++round) {
    add_drag_round({{port.address(), bare.pid()}}, costs[0]);
    add_drag_round({cluster.owner()}, costs[1]);
    add_drag_round({cluster.other(0), cluster.owner()}, costs[2]);
  }
  cluster.require_same_owner();

  Table table({"A drag step", "Bare gRPC", "At the owner", "Forwarded", "Added, in bare steps"});
  const auto add_row = [&](const char* what, std::vector<double> StepCosts::*values,
                           double target) {
    const double bare_us = quantile(costs[0].*values, 0.5);
    const double direct_us = quantile(costs[1].*values, 0.5);
    const double forwarded_us = quantile(costs[2].*values, 0.5);
    const double added = (forwarded_us - direct_us) / bare_us;
    table.add({what, figure(bare_us), figure(direct_us), figure(forwarded_us),
               target > 0 ? at_most(added, target) : figure(added) + "x"});
  };
  add_row("Median round trip, us", &StepCosts::trips_us, 1);
  add_row("CPU of the servers, us", &StepCosts::cpu_us, 0);
  table.print();
}

}  // namespace rigcast::bench
