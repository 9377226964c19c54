#include "tests/bench/bench/robots.h"

#include <algorithm>
#include <utility>

#include "common/formats/load_file.h"
#include "tests/support/paths.h"

namespace rigcast::bench {

std::vector<Robot> standard_arms() {
  const std::filesystem::path urdf = test::data_dir() / "urdf";
  if (!std::filesystem::exists(urdf))
    return {{"arm.rig", test::source_dir() / "examples/arm.rig", {"tool"}}};
  const std::filesystem::path robots = urdf / "example-robot-data/robots";
  return {{"Panda", robots / "panda_description/urdf/panda.urdf", {"panda_link8"}},
          {"UR5", robots / "ur_description/urdf/ur5_robot.urdf", {"tool0"}},
          {"iiwa", urdf / "kinematics_only/iiwa.urdf", {"lbr_iiwa_link_7"}}};
}

std::vector<Robot> standard_bodies() {
  const std::filesystem::path romeo = test::data_dir() / "urdf/kinematics_only/romeo.urdf";
  if (!std::filesystem::exists(romeo)) return {};
  return {{"Romeo", romeo, {"l_sole", "r_sole", "l_wrist", "r_wrist"}, true}};
}

Skeleton load(const Robot& robot) {
  Rig rig = formats::load_file(robot.file).rig;
  if (robot.floating) add_floating_base(rig);
  return compile(std::move(rig));
}

std::vector<int> tip_nodes(const Robot& robot, const Skeleton& skeleton) {
  std::vector<int> nodes;
  nodes.reserve(robot.tips.size());
  for (const std::string& tip : robot.tips) nodes.push_back(skeleton.node_index.at(tip));
  if (!nodes.empty()) return nodes;

  std::vector<int> depths;
  depths.reserve(skeleton.nodes.size());
  for (const SkeletonNode& node : skeleton.nodes) {
    depths.push_back(node.parent < 0 ? 0 : depths[node.parent] + 1);
  }
  return {static_cast<int>(std::ranges::max_element(depths) - depths.begin())};
}

}  // namespace rigcast::bench
