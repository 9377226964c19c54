#pragma once

#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/planning/waypoints.h"

namespace rigcast::planning {

struct Retiming {
  double max_turn_rad_per_s2 = 0;
  double max_slide_per_s2 = 0;
  double speed_share = 1;  // Of each speed limit.
};

// Throws unless the accelerations are above 0, and the share is above 0 and at most 1.
void validate(const Retiming& retiming);

// Times for the waypoints at which no joint passes its speed limit or the accelerations, starting
// and stopping at rest. Both are meant as finite differences, which is what a controller sees.
// `given_times_s` may be empty; otherwise the first is kept, and no stretch becomes quicker.
std::vector<double> retime(const Skeleton& skeleton, const Waypoints& waypoints,
                           std::span<const double> given_times_s, const Retiming& retiming);

}  // namespace rigcast::planning
