// How loading a .rig file and FK grow with the number of nodes, for a wide rig and a deep one.

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <vector>

#include "common/formats/load_file.h"
#include "common/kinematics/fk.h"
#include "common/wire/rig_text.h"
#include "tests/bench/bench/race.h"
#include "tests/bench/bench/table.h"
#include "tests/support/paths.h"

namespace rigcast::bench {
namespace {

// Every node has a hinge, and hangs from the node before it or else from the first.
Rig make_large_rig(int nodes, bool deep) {
  Rig rig;
  for (int i = 0; i < nodes; ++i) {
    rig.graph.nodes.push_back(
        {.name = fmt::format("n{}", i),
         .parent = i == 0 ? "" : fmt::format("n{}", deep ? i - 1 : 0),
         .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0.125, 0, 0.25)),
         .joint = Joint{.kind = JointKind::kContinuous, .axis = Eigen::Vector3d::Unit(i % 3)}});
  }
  return rig;
}

void report_size(int nodes, bool deep, Table& table) {
  const test::TempDir folder;
  const std::filesystem::path file =
      folder.write("large.rig", wire::print_rig_text(make_large_rig(nodes, deep)));
  Skeleton skeleton;
  const Contender load = {
      .one = [&](std::size_t /*item*/) { skeleton = compile(formats::load_file(file).rig); }};
  const double load_us = race({load}, {.items = 1}).front().mean_us;

  const Pose pose(skeleton.rest_pose.size(), 0.3);
  std::vector<Eigen::Affine3d> world_from_node;
  const Contender fk = {
      .one = [&](std::size_t /*item*/) { forward_kinematics(skeleton, pose, world_from_node); }};
  const double fk_us = race({fk}, {.items = 20}).front().mean_us;

  table.add({deep ? "Deep" : "Wide", std::to_string(nodes), figure(load_us / 1e3),
             figure(load_us / nodes), figure(fk_us / 1e3), figure(1e3 * fk_us / nodes)});
}

}  // namespace
}  // namespace rigcast::bench

int main() {
  rigcast::bench::Table table(
      {"Rig", "Nodes", "Load ms", "Load us a node", "FK ms", "FK ns a node"});
  for (const bool deep : {false, true}) {
    for (const int nodes : {1'000, 10'000, 100'000})
      rigcast::bench::report_size(nodes, deep, table);
  }
  table.print();
}
