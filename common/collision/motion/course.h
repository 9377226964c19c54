#pragma once

#include <functional>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast::collision {

// A motion of a rig, as a share of the way from 0 to 1, with bounds on how fast it is.
struct Course {
  // Writes the joints that move into a whole pose, which holds the others already.
  std::function<void(double share, std::span<double> pose)> pose_at;
  // Laid out as a pose: the most that each number changes for a whole share. A quaternion has its
  // rate of turn, in radians, in its first place.
  std::vector<double> rates;
};

// Sets the rates for joints that move steadily from one pose to another, and lists those joints.
void set_steady_rates(const Skeleton& skeleton, std::span<const double> from,
                      std::span<const double> to, std::vector<double>& rates,
                      std::vector<int>& moving_joints);

}  // namespace rigcast::collision
