#pragma once

#include <span>
#include <vector>

#include "common/collision/placement.h"

namespace rigcast::collision {

// Bounds how far the links can get from where they are placed, as a course goes on or back.
//
// Move the joints one at a time, from the root down. Each then turns what is below it while that is
// still as it was placed, so no point moves further than the turn times its placed distance from
// the axis. The sum of those holds for any length of motion, not just a small one.
class Sweep {
 public:
  // `rates` are a Course's, and `middle` is its pose halfway.
  void begin(const Model& model, std::span<const double> rates, std::span<const double> middle);

  // To be called after each placing. The placement must last until the next.
  void start_from(const Placement& placement);

  // How far any point of a link moves in the world, for a whole share of the course.
  double speed_of(int link);

  // For a pair: its distance after a share s is at least (distance * kept - s * speed).
  struct Approach {
    double speed = 0;
    double kept = 1;
  };
  Approach approach_of(Pair pair);

 private:
  struct LinkRates {
    double turn_rad = 0;  // These two count in the world, with the scale above the link.
    double slide = 0;
    Range stretch = {1, 1};  // Of the link's world transform, anywhere on the course.
    bool has_axis = false;
    int moving_above = 0;  // The nearest link at or above it whose joint moves.
  };
  struct PlacedAxis {
    Eigen::Vector3d direction;
    int stamp = 0;
  };

  // Over the joints that lie below `top`.
  double speed_below(int link, int top);

  const Model* model_ = nullptr;
  const Placement* placement_ = nullptr;
  std::vector<LinkRates> links_;
  std::vector<PlacedAxis> axes_;
  std::vector<double> world_speeds_;  // Negative until they are asked for.
  int stamp_ = 0;
};

}  // namespace rigcast::collision
