#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::bench {

struct Robot {
  std::string name;
  std::filesystem::path file;
  std::vector<std::string> tips;  // The nodes that get goals. None takes the deepest.
  bool floating = false;
};

// The Panda, UR5 and iiwa, or examples/arm.rig where there is no reference data.
std::vector<Robot> standard_arms();
// Romeo with goals for its hands and feet, or nothing where there is no reference data.
std::vector<Robot> standard_bodies();

Skeleton load(const Robot& robot);
std::vector<int> tip_nodes(const Robot& robot, const Skeleton& skeleton);

}  // namespace rigcast::bench
