// IK through a real server on loopback: the round trip of one solve beside an empty call, and the
// server's CPU time for a row of a batch beside the Pinocchio loop's in this process.

#include <fmt/format.h>
#include <google/protobuf/empty.pb.h>
#include <grpcpp/channel.h>
#include <grpcpp/impl/codegen/client_unary_call.h>
#include <grpcpp/impl/rpc_method.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "client/transfer.h"
#include "rigcast/v1/admin_service.grpc.pb.h"
#include "rigcast/v1/ik_service.grpc.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/workload/entrants.h"
#include "tests/harness/server.h"

namespace rigcast::bench {
namespace {

constexpr std::size_t kRows = 10'000;
constexpr std::size_t kRoundTrips = 3'000;
constexpr int kPasses = 5;

double process_cpu_us(pid_t pid) {
  clockid_t clock = 0;
  timespec now{};
  clock_getcpuclockid(pid, &clock);
  clock_gettime(clock, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

template <class Call>
double round_trip_us(const client::Client& client, Call call) {
  const auto context = client.new_context();
  const auto start = std::chrono::steady_clock::now();
  client.check(call(context.get()));
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

// Loads the robot and puts it at mid-range, so that requests need no seed.
void load_at_middle(const client::Client& client, const Robot& robot, const Workload& work) {
  v1::LoadRigRequest load;
  load.set_rig(robot.name);
  client::load_rig(client, robot.file, load);
  v1::UpdatePoseRequest update;
  update.set_rig(robot.name);
  for (const int index : work.joints) {
    const SkeletonJoint& joint = work.skeleton.joints[index];
    (*update.mutable_joints())[joint.name].set_value(work.middle[joint.offset]);
  }
  client.call<v1::UpdatePoseResponse>(update);
}

v1::SolveIkRequest request_for(const Robot& robot, const Workload& work, std::size_t row) {
  v1::SolveIkRequest request;
  request.set_rig(robot.name);
  if (work.problem.options.search == ik::Search::kFastest) request.set_search(v1::SEARCH_FASTEST);
  request.set_position_tolerance(kTolerance);
  request.set_rotation_tolerance(kTolerance);
  v1::Goal& goal = *request.add_goals();
  goal.set_node(work.skeleton.nodes[work.tips.front()].name);
  const auto target = work.target(row);
  v1::Vector3& position = *goal.mutable_pose()->mutable_position();
  position.set_x(target[0]);
  position.set_y(target[1]);
  position.set_z(target[2]);
  v1::Quaternion& rotation = *goal.mutable_pose()->mutable_rotation();
  rotation.set_x(target[3]);
  rotation.set_y(target[4]);
  rotation.set_z(target[5]);
  rotation.set_w(target[6]);
  return request;
}

// The health check runs none of our code, but gRPC serves it on other threads than ours. WhoAmI is
// the least of our own calls. The quicker of the two is the baseline.
void time_round_trips(const client::Client& client, const Robot& robot, const Workload& work,
                      Table& table) {
  const auto ik = v1::IkService::NewStub(client.channel());
  const auto admin = v1::AdminService::NewStub(client.channel());
  const grpc::internal::RpcMethod health("/grpc.health.v1.Health/Check",
                                         grpc::internal::RpcMethod::NORMAL_RPC, client.channel());
  std::array<std::vector<double>, 3> times;
  for (std::size_t row = 0; row < kRoundTrips; ++row) {
    const v1::SolveIkRequest request = request_for(robot, work, row);
    times[0].push_back(round_trip_us(client, [&](grpc::ClientContext* context) {
      v1::SolveIkResponse response;
      return ik->SolveIk(context, request, &response);
    }));
    times[1].push_back(round_trip_us(client, [&](grpc::ClientContext* context) {
      google::protobuf::Empty nothing;
      return grpc::internal::BlockingUnaryCall(client.channel().get(), health, context,
                                               google::protobuf::Empty(), &nothing);
    }));
    times[2].push_back(round_trip_us(client, [&](grpc::ClientContext* context) {
      v1::WhoAmIResponse response;
      return admin->WhoAmI(context, {}, &response);
    }));
  }
  const double solve_us = quantile(times[0], 0.5);
  const double health_us = quantile(times[1], 0.5);
  const double least_us = quantile(times[2], 0.5);
  table.add({robot.name, figure(solve_us), figure(health_us), figure(least_us),
             at_most(solve_us / std::min(health_us, least_us), 1.3)});
}

void time_batch(test::Server& server, const Robot& robot, Workload& work, Table& table) {
  const client::Client client = server.connect();
  v1::BatchSolveIkRequest request;
  *request.mutable_problem() = request_for(robot, work, 0);
  request.mutable_targets()->Add(work.targets.begin(), work.targets.end());
  Record theirs(work);
  const std::optional<Contender> peer = pinocchio_solves(work, theirs);

  v1::BatchSolveIkResponse response;
  double our_us = kUnbounded;
  double their_us = kUnbounded;
  for (int pass = 0; pass < kPasses; ++pass) {
    const double before_us = process_cpu_us(server.process().pid());
    response = client.call<v1::BatchSolveIkResponse>(request);
    our_us = std::min(our_us, (process_cpu_us(server.process().pid()) - before_us) / kRows);
    if (peer)
      their_us = std::min(their_us, race({*peer}, {.items = kRows, .passes = 1})[0].mean_us);
  }

  Record ours(work);
  ours.answers.assign(response.values().begin(), response.values().end());
  for (std::size_t row = 0; row < kRows; ++row) {
    if (response.reached(static_cast<int>(row))) ours.outcomes[row] = ik::Outcome::kReached;
  }
  const bool fastest = work.problem.options.search == ik::Search::kFastest;
  const double target = fastest ? arm_targets(robot).batch_fastest : arm_targets(robot).batch;
  table.add({robot.name + (fastest ? ", batch by gRPC, fastest" : ", batch by gRPC"),
             solved_cell(judge(work, ours), 0.9999), figure(our_us), peer ? figure(their_us) : "",
             peer ? at_least(their_us / our_us, target) : ""});
}

void report_rpc() {
  test::Server server;
  const client::Client client = server.connect();
  Table batches({"Work", "Solved", "Server CPU us", "Pinocchio us", "Faster (target)"});
  Table calls(
      {"Median round trip", "SolveIk us", "Health check us", "WhoAmI us", "Slower (at most)"});
  for (const Robot& robot : standard_arms()) {
    const Skeleton skeleton = load(robot);
    Workload work(skeleton, tip_nodes(robot, skeleton), {}, kRows);
    Workload fastest(skeleton, work.tips, {.search = ik::Search::kFastest}, kRows);
    load_at_middle(client, robot, work);
    time_batch(server, robot, work, batches);
    time_batch(server, robot, fastest, batches);
    time_round_trips(client, robot, work, calls);
  }
  batches.print();
  calls.print();
}

}  // namespace
}  // namespace rigcast::bench

int main() { rigcast::bench::report_rpc(); }
