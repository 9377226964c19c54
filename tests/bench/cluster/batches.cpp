// What a batch costs the rig's owner, sent to it and sent to another server.

#include <functional>
#include <random>

#include "client/batch.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/bench/cluster/cluster.h"

namespace rigcast::bench {
namespace {

constexpr int kBatchRows = 100'000;
constexpr int kBatchRounds = 3;

using BatchWork = std::function<void(const client::Client&)>;

template <class Request>
Request random_arm_poses() {
  std::mt19937 random(1);
  std::uniform_real_distribution angle_rad(-1.9, 1.9);
  Request request;
  request.set_rig("arm");
  for (const char* joint : {"waist", "shoulder", "elbow", "wrist_pitch"}) {
    request.add_joint_names(joint);
  }
  for (int i = 0; i < kBatchRows * request.joint_names_size(); ++i) {
    request.add_values(angle_rad(random));
  }
  return request;
}

// Its targets are the frames that `poses` gives the tool.
v1::BatchSolveIkRequest reaching(const Measured& server, const v1::BatchComputeFkRequest& poses) {
  v1::BatchSolveIkRequest request;
  request.mutable_problem()->set_rig("arm");
  v1::Goal& goal = *request.mutable_problem()->add_goals();
  goal.set_node("tool");
  goal.mutable_pose()->mutable_position();
  goal.mutable_pose()->mutable_rotation()->set_w(1);
  client::compute_fk_batch(
      client::Client({.server = server.address}), poses, kBatchRows,
      [&](const auto& piece) { request.mutable_targets()->MergeFrom(piece.frames()); });
  return request;
}

double owner_cpu_ms(const Measured& owner, const Measured& receiver, const BatchWork& work) {
  const client::Client client({.server = receiver.address});
  std::vector<double> rounds_ms(kBatchRounds);
  for (double& cpu_ms : rounds_ms) {
    const double before_s = owner.cpu_s();
    work(client);
    cpu_ms = 1e3 * (owner.cpu_s() - before_s);
  }
  return quantile(rounds_ms, 0.5);
}

}  // namespace

void measure_batches(const MeasuredCluster& cluster) {
  Table table(
      {"The owner's CPU for 100,000 rows", "Sent to it, ms", "Sent elsewhere, ms", "Share"});
  const auto add_row = [&](const char* what, const BatchWork& work) {
    const double direct_ms = owner_cpu_ms(cluster.owner(), cluster.owner(), work);
    const double elsewhere_ms = owner_cpu_ms(cluster.owner(), cluster.other(0), work);
    cluster.require_same_owner();
    table.add({what, figure(direct_ms), figure(elsewhere_ms),
               figure(100 * elsewhere_ms / direct_ms) + "%"});
  };
  auto poses = random_arm_poses<v1::BatchComputeFkRequest>();
  poses.add_nodes("tool");
  const v1::BatchSolveIkRequest targets = reaching(cluster.owner(), poses);
  const auto checks = random_arm_poses<v1::BatchCheckCollisionsRequest>();
  const auto ignore = [](const auto& /*piece*/) {};
  add_row("FK", [&](const auto& to) { client::compute_fk_batch(to, poses, kBatchRows, ignore); });
  add_row("IK", [&](const auto& to) { client::solve_ik_batch(to, targets, kBatchRows, ignore); });
  add_row("Collisions",
          [&](const auto& to) { client::check_collisions_batch(to, checks, kBatchRows, ignore); });
  table.print();
}

}  // namespace rigcast::bench
