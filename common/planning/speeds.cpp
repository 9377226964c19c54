#include "common/planning/speeds.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/base/error.h"
#include "common/kinematics/travel.h"
#include "common/model/validate.h"

namespace rigcast::planning {

std::optional<PeakSpeed> peak_speed(const Skeleton& skeleton, const Waypoints& waypoints,
                                    std::span<const double> times_s) {
  std::vector<int> limited = waypoints.joints;
  std::erase_if(limited, [&](int joint) {
    const SpeedLimits& limits = skeleton.joints[joint].allowed_speed;
    return limits.turn_rad_per_s == kUnbounded && limits.slide_per_s == kUnbounded;
  });
  if (limited.empty() || waypoints.count == 0) return std::nullopt;

  std::optional<PeakSpeed> peak;
  double peak_share = 0;
  Pose from = skeleton.rest_pose;
  Pose to = from;
  waypoints.read(0, to);
  for (std::size_t next = 1; next < waypoints.count; ++next) {
    from.swap(to);
    waypoints.read(next, to);
    for (const int index : limited) {
      const SkeletonJoint& joint = skeleton.joints[index];
      for_each_change(joint, from, to, [&](bool slides, const Eigen::Vector3d& change) {
        const double speed = change.norm() / (times_s[next] - times_s[next - 1]);
        const double limit =
            slides ? joint.allowed_speed.slide_per_s : joint.allowed_speed.turn_rad_per_s;
        if (speed / limit <= peak_share) return;
        peak_share = speed / limit;
        peak = {index, slides, speed, limit, times_s[next - 1]};
      });
    }
  }
  return peak;
}

double min_time_step_s(const Skeleton& skeleton, const Waypoints& waypoints) {
  std::vector<double> whole_seconds(waypoints.count);
  std::iota(whole_seconds.begin(), whole_seconds.end(), 0.0);
  const std::optional<PeakSpeed> peak = peak_speed(skeleton, waypoints, whole_seconds);
  return peak ? peak->speed / peak->limit : 0;
}

void require_rising_times(std::span<const double> times_s) {
  require_finite(times_s, "a path's time");
  const auto late = std::ranges::adjacent_find(times_s, std::greater_equal<>());
  if (late != times_s.end()) {
    refuse("the path's times are out of order: {} s comes after {} s", *(late + 1), *late);
  }
}

}  // namespace rigcast::planning
