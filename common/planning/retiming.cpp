// Each joint's motion is divided by its greatest acceleration, so that every bound below is 1. A
// stretch between two waypoints then has a length l and a direction u, and is taken at a path speed
// s. Where it meets the stretch before, which has l', u' and s', each joint must keep
//   |u s - u' s'| <= (l / s + l' / s') / 2.
// That holds at equal speeds up to a corner speed, and bounds the faster of the two by the slower.
// So one pass forward and one back give speeds that keep it everywhere, as in time-optimal path
// parameterisation, but for the finite differences themselves.

#include "common/planning/retiming.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/error.h"
#include "common/kinematics/travel.h"
#include "common/model/limits.h"

namespace rigcast::planning {
namespace {

// Keeps times distinct where a path stands still.
constexpr double kLeastStretchS = 2e-4;
// Keeps the rounding of summed times from showing as a passed bound.
constexpr double kRoundingMargin = 1 - 1e-7;

struct Stretch {
  std::vector<Eigen::Vector3d> direction;  // For each angle, distance and rotation.
  double length = 0;
  double top_speed = 0;  // By the speed limits alone.
};

// Works stretches out on demand, since holding them all could take more memory than the motion.
class Stretches {
 public:
  Stretches(const Skeleton& skeleton, const Waypoints& waypoints, const Retiming& retiming)
      : skeleton_(skeleton),
        waypoints_(waypoints),
        retiming_(retiming),
        gearing_(skeleton.joints.size()),
        from_(skeleton.rest_pose),
        to_(skeleton.rest_pose) {
    for (const SkeletonJoint& joint : skeleton.joints) {
      if (joint.leader < 0) continue;
      const double geared =
          std::abs(joint.leader_scale) / max_acceleration(joint.kind == JointKind::kPrismatic);
      gearing_[joint.leader] = std::max(gearing_[joint.leader], geared);
    }
  }

  // From waypoint `index` to the next.
  Stretch at(std::size_t index) {
    waypoints_.read(index, from_);
    waypoints_.read(index + 1, to_);
    Stretch stretch;
    stretch.direction.reserve(waypoints_.joints.size());
    double least_time_s = 0;
    for (const int joint : waypoints_.joints) {
      const SpeedLimits& limits = skeleton_.joints[joint].allowed_speed;
      const auto add = [&](bool slides, const Eigen::Vector3d& change) {
        const double limit = slides ? limits.slide_per_s : limits.turn_rad_per_s;
        least_time_s = std::max(least_time_s, change.norm() / (retiming_.speed_share * limit));
        stretch.direction.emplace_back(change *
                                       std::max(gearing_[joint], 1 / max_acceleration(slides)));
        stretch.length += stretch.direction.back().squaredNorm();
      };
      for_each_change(skeleton_.joints[joint], from_, to_, add);
    }
    stretch.length = std::sqrt(stretch.length);
    if (stretch.length == 0) return stretch;
    for (Eigen::Vector3d& part : stretch.direction) part /= stretch.length;
    stretch.top_speed = stretch.length / least_time_s;
    return stretch;
  }

 private:
  [[nodiscard]] double max_acceleration(bool slides) const {
    return slides ? retiming_.max_slide_per_s2 : retiming_.max_turn_rad_per_s2;
  }

  const Skeleton& skeleton_;
  const Waypoints& waypoints_;
  const Retiming& retiming_;
  std::vector<double> gearing_;  // By joint: what its mimic followers ask its motion be scaled by.
  Pose from_;
  Pose to_;
};

// The greatest speed that two stretches may share. A default Stretch stands for being at rest.
double corner_speed(const Stretch& a, const Stretch& b) {
  double bend = 0;
  for (std::size_t i = 0; i < std::max(a.direction.size(), b.direction.size()); ++i) {
    Eigen::Vector3d difference = Eigen::Vector3d::Zero();
    if (a.length > 0) difference += a.direction[i];
    if (b.length > 0) difference -= b.direction[i];
    bend = std::max(bend, difference.norm());
  }
  return bend > 0 ? std::sqrt((a.length + b.length) / (2 * bend)) : kUnbounded;
}

// The greatest speed of `faster` beside `slower` at `speed`, which is within their corner speed.
double neighbour_speed(const Stretch& slower, double speed, const Stretch& faster) {
  double greatest = kUnbounded;
  if (slower.length == 0 || faster.length == 0) return greatest;
  for (std::size_t i = 0; i < faster.direction.size(); ++i) {
    // By the triangle inequality, the bound holds up to the root of a x^2 + b x - c.
    const double a = faster.direction[i].norm();
    const double bend = (faster.direction[i] - slower.direction[i]).norm();
    const double b = (bend - a) * speed - slower.length / (2 * speed);
    const double c = faster.length / 2;
    const double root = std::sqrt(b * b + 4 * a * c);
    if (b > 0) {
      greatest = std::min(greatest, 2 * c / (b + root));
    } else if (a > 0) {
      greatest = std::min(greatest, (root - b) / (2 * a));
    }
  }
  return std::max(greatest, speed);
}

// The speed of each stretch, as far as its own bounds and the stretches before it allow.
std::vector<double> accelerate(Stretches& stretches, std::span<const double> least_times_s) {
  std::vector<double> speeds(least_times_s.size());
  Stretch before;
  Stretch here = stretches.at(0);
  for (std::size_t i = 0; i < speeds.size(); ++i) {
    Stretch after = i + 1 < speeds.size() ? stretches.at(i + 1) : Stretch{};
    speeds[i] = std::min({here.top_speed, here.length / least_times_s[i],
                          corner_speed(before, here), corner_speed(here, after)});
    if (i > 0) speeds[i] = std::min(speeds[i], neighbour_speed(before, speeds[i - 1], here));
    before = std::exchange(here, std::move(after));
  }
  return speeds;
}

// Lowers those speeds so as to stop in time, and lengthens the stretches' times to match.
void brake(Stretches& stretches, std::span<const double> speeds, std::span<double> times_s) {
  Stretch after;
  double speed_after = 0;
  for (std::size_t i = speeds.size(); i-- > 0;) {
    Stretch here = stretches.at(i);
    const double speed = std::min(speeds[i], neighbour_speed(after, speed_after, here));
    if (here.length > 0) times_s[i] = here.length / (speed * kRoundingMargin);
    speed_after = speed;
    after = std::move(here);
  }
}

}  // namespace

void validate(const Retiming& retiming) {
  for (const double acceleration : {retiming.max_turn_rad_per_s2, retiming.max_slide_per_s2}) {
    if (!(acceleration >= 1 / kMaxMagnitude && acceleration <= kMaxMagnitude)) {
      refuse("the acceleration to retime with is {}; it must be from {:g} to {:g}", acceleration,
             1 / kMaxMagnitude, kMaxMagnitude);
    }
  }
  if (!(retiming.speed_share >= 1 / kMaxMagnitude && retiming.speed_share <= 1)) {
    refuse("speed_share is {}; it must be above 0 and at most 1", retiming.speed_share);
  }
}

std::vector<double> retime(const Skeleton& skeleton, const Waypoints& waypoints,
                           std::span<const double> given_times_s, const Retiming& retiming) {
  validate(retiming);
  std::vector<double> times_s(waypoints.count, given_times_s.empty() ? 0 : given_times_s.front());
  if (waypoints.count < 2) return times_s;

  std::vector<double> durations_s(waypoints.count - 1, kLeastStretchS);
  for (std::size_t i = 1; i < given_times_s.size(); ++i) {
    durations_s[i - 1] = given_times_s[i] - given_times_s[i - 1];
  }
  Stretches stretches(skeleton, waypoints, retiming);
  brake(stretches, accelerate(stretches, durations_s), durations_s);
  for (std::size_t i = 1; i < times_s.size(); ++i) times_s[i] = times_s[i - 1] + durations_s[i - 1];
  return times_s;
}

}  // namespace rigcast::planning
