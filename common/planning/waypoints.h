#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace rigcast::planning {

// Poses that follow one another, with the joints moving steadily from each to the next.
struct Waypoints {
  std::vector<int> joints;  // Those that may move, as indices into a Skeleton.
  std::size_t count = 0;
  // Writes those joints, as they are at one waypoint, into a whole pose.
  std::function<void(std::size_t waypoint, std::span<double> pose)> read;
};

}  // namespace rigcast::planning
