#pragma once

#include <optional>
#include <span>

#include "common/kinematics/skeleton.h"
#include "common/planning/waypoints.h"

// How fast a motion drives its joints, against their speed limits.
namespace rigcast::planning {

struct PeakSpeed {
  int joint = 0;
  bool slides = false;  // Whether the next two are lengths a second, or else radians.
  double speed = 0;
  double limit = 0;
  double time_s = 0;  // At which that stretch between two waypoints begins.

  // A motion that was held to its limits may pass them by rounding.
  [[nodiscard]] bool is_over() const { return speed > limit * (1 + 1e-6); }
};

// The joint that comes nearest to its limit, or passes it furthest. Nothing if no joint that moves
// has a limit. There is one time for each waypoint.
std::optional<PeakSpeed> peak_speed(const Skeleton& skeleton, const Waypoints& waypoints,
                                    std::span<const double> times_s);

// The least time by which evenly timed waypoints must lie apart to keep the limits; else 0.
double min_time_step_s(const Skeleton& skeleton, const Waypoints& waypoints);

// Throws unless these are finite and strictly increasing.
void require_rising_times(std::span<const double> times_s);

}  // namespace rigcast::planning
