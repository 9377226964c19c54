#include "common/humanoid/contacts.h"

#include <algorithm>

namespace rigcast::humanoid {
namespace {

// Lengths are in legs. A captured foot that stands still seems to move at up to half this speed.
constexpr double kPlantedSpeedPerS = 0.3;
// A runner's foot never seems that still. It may have this share of the speed that the hips have
// beyond a stroll's.
constexpr double kRunningShare = 0.4;
constexpr double kStrollPerS = 1;
constexpr double kNearFloor = 0.06;
// A foot that creeps further than this is gliding. It gets this long to catch up before its next
// contact.
constexpr double kLongestCreep = 0.15;
constexpr double kGlideS = 0.3;
constexpr double kSpeedWindowS = 0.016;
constexpr double kShortestContactS = 0.06;
constexpr double kLongestFlickerS = 0.05;
// Of the heights of slow feet, this share lie below the floor that is taken.
constexpr double kFloorQuantile = 0.3;

class ContactFinder {
 public:
  ContactFinder(const Body& body, std::span<const double> times_s, std::span<const Stance> stances)
      : body_(body), times_s_(times_s), stances_(stances) {}

  Footfalls find() {
    std::vector<double> heights;
    double lowest = kUnbounded;
    for (std::size_t frame = 0; frame < stances_.size(); ++frame) {
      lowest = std::min(lowest, lowest_sole(body_, stances_[frame]));
      for (const Side side : kSides) {
        if (is_slow(side, frame) && is_lower_foot(side, frame))
          heights.push_back(height(side, frame));
      }
    }
    found_.floor = heights.empty() ? lowest : quantile(std::move(heights), kFloorQuantile);
    for (const Side side : kSides) add_contacts(side);
    if (found_.contacts.empty()) found_.floor = lowest;
    return std::move(found_);
  }

 private:
  [[nodiscard]] Eigen::Vector3d ball(Side side, std::size_t frame) const {
    return stances_[frame][side].at(body_.feet[side].ball);
  }
  [[nodiscard]] double height(Side side, std::size_t frame) const {
    return ball(side, frame).z() - body_.feet[side].ball_height();
  }

  [[nodiscard]] bool is_lower_foot(Side side, std::size_t frame) const {
    return height(side, frame) < height(opposite(side), frame) + kNearFloor / 3 * body_.leg_length;
  }
  [[nodiscard]] bool is_near_floor(Side side, std::size_t frame) const {
    return height(side, frame) < found_.floor + kNearFloor * body_.leg_length;
  }

  [[nodiscard]] bool is_slow(Side side, std::size_t frame) const {
    std::size_t before = frame;
    std::size_t after = frame;
    while (before > 0 && times_s_[frame] - times_s_[before] < kSpeedWindowS) --before;
    while (after + 1 < times_s_.size() && times_s_[after] - times_s_[frame] < kSpeedWindowS)
      ++after;
    const double leg_s = body_.leg_length * (times_s_[after] - times_s_[before]);
    const double travel =
        (pelvis_of(stances_[after]) - pelvis_of(stances_[before])).head<2>().norm();
    return (ball(side, after) - ball(side, before)).norm() <=
           std::max(kPlantedSpeedPerS * leg_s, kRunningShare * (travel - kStrollPerS * leg_s));
  }

  void add_contacts(Side side) {
    std::vector<Contact> runs;
    double free_until_s = -kUnbounded;
    for (std::size_t frame = 0; frame < stances_.size(); ++frame) {
      if (times_s_[frame] < free_until_s || !is_slow(side, frame) ||
          !(is_near_floor(side, frame) || is_lower_foot(side, frame)))
        continue;
      const bool follows =
          !runs.empty() && (runs.back().last + 1 == frame ||
                            times_s_[frame] - times_s_[runs.back().last] <= kLongestFlickerS);
      if (follows && (ball(side, frame) - ball(side, runs.back().first)).norm() <
                         kLongestCreep * body_.leg_length) {
        runs.back().last = frame;
      } else if (follows) {
        free_until_s = times_s_[frame] + kGlideS;
      } else {
        runs.push_back({side, frame, frame});
      }
    }
    for (Contact& run : runs) {
      if (times_s_[run.last] - times_s_[run.first] < kShortestContactS) continue;
      run.is_on_floor = is_near_floor(side, (run.first + run.last) / 2);
      found_.contacts.push_back(run);
    }
  }

  const Body& body_;
  std::span<const double> times_s_;
  std::span<const Stance> stances_;
  Footfalls found_;
};

}  // namespace

Footfalls find_footfalls(const Body& body, std::span<const double> times_s,
                         std::span<const Stance> stances) {
  return ContactFinder(body, times_s, stances).find();
}

double quantile(std::vector<double> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace rigcast::humanoid
