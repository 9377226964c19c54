#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "common/model/rotation.h"
#include "common/planning/retiming.h"
#include "common/planning/speeds.h"
#include "tests/support/errors.h"
#include "tests/unit/common/kinematics/text_rig.h"

namespace rigcast::planning {
namespace {

// Its pose is: turn, slide, free, then the ball's quaternion.
constexpr std::string_view kTimedRig = R"(
  nodes { name: "turn" joint { revolute {} max_speed: 2 } }
  nodes { name: "slide" joint { prismatic {} max_speed: 0.5 } }
  nodes { name: "free" joint { continuous {} } }
  nodes { name: "geared" joint { continuous {} mimic { leader: "free" multiplier: -3 } } }
  nodes { name: "ball" joint { ball {} max_speed: 1 } }
)";

class Timing : public ::testing::Test {
 protected:
  void add(double turn, double slide = 0, double free = 0,
           const Eigen::Vector3d& ball_rad = Eigen::Vector3d::Zero()) {
    const Eigen::Quaterniond q = rotation_from_vector(ball_rad);
    rows.push_back({turn, slide, free, q.x(), q.y(), q.z(), q.w()});
  }

  [[nodiscard]] Waypoints waypoints() const {
    return {{0, 1, 2, 4}, rows.size(), [this](std::size_t row, std::span<double> pose) {
              std::ranges::copy(rows[row], pose.begin());
            }};
  }

  // Of turn, slide, the geared follower and the ball, in the stretch that ends at this row.
  [[nodiscard]] Eigen::Vector<double, 6> velocity(std::span<const double> times_s,
                                                  std::size_t row) const {
    if (row == 0 || row == rows.size()) return Eigen::Vector<double, 6>::Zero();
    const Pose& from = rows[row - 1];
    const Pose& to = rows[row];
    const auto turn =
        Eigen::AngleAxisd(Eigen::Quaterniond(&to[3]) * Eigen::Quaterniond(&from[3]).inverse());
    Eigen::Vector<double, 6> change;
    change << to[0] - from[0], to[1] - from[1], -3 * (to[2] - from[2]), turn.angle() * turn.axis();
    return change / (times_s[row] - times_s[row - 1]);
  }

  void expect_within_bounds(std::span<const double> times_s, const Retiming& bounds) const {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto speed = velocity(times_s, row);
      EXPECT_LE(std::abs(speed[0]), 2 * bounds.speed_share);
      EXPECT_LE(std::abs(speed[1]), 0.5 * bounds.speed_share);
      EXPECT_LE(speed.tail<3>().norm(), bounds.speed_share);
      const double span_s =
          (times_s[std::min(row + 1, rows.size() - 1)] - times_s[row > 0 ? row - 1 : 0]) / 2;
      const Eigen::Vector<double, 6> acceleration = (velocity(times_s, row + 1) - speed) / span_s;
      EXPECT_LE(std::abs(acceleration[0]), bounds.max_turn_rad_per_s2);
      EXPECT_LE(std::abs(acceleration[1]), bounds.max_slide_per_s2);
      EXPECT_LE(std::abs(acceleration[2]), bounds.max_turn_rad_per_s2);
      EXPECT_LE(acceleration.tail<3>().norm(), bounds.max_turn_rad_per_s2);
    }
  }

  Skeleton skeleton = compile_text(kTimedRig);
  std::vector<Pose> rows;
};

TEST_F(Timing, ThePeakIsTheJointFurthestOverItsLimitNotTheFastest) {
  add(0, 0, 0);
  add(3, 0.1, 50);
  add(3, 0.6, 50);
  const auto peak = peak_speed(skeleton, waypoints(), std::vector{1.0, 2.0, 2.5});
  ASSERT_TRUE(peak.has_value() && peak->is_over());
  EXPECT_EQ(skeleton.joints[peak->joint].name, "slide");
  EXPECT_DOUBLE_EQ(peak->speed, 1);
  EXPECT_EQ(peak->limit, 0.5);
  EXPECT_EQ(peak->time_s, 2);
  EXPECT_DOUBLE_EQ(min_time_step_s(skeleton, waypoints()), 1.5);
}

TEST_F(Timing, ThereIsNoPeakIfNoJointThatMovesHasALimit) {
  add(1, 0, 0);
  add(1, 0, 5);
  EXPECT_FALSE(peak_speed(skeleton, waypoints(), std::vector{0.0, 1.0}));
  EXPECT_EQ(min_time_step_s(skeleton, waypoints()), 0);
}

TEST_F(Timing, AStraightMoveTakesAsLongAsItsTrapezoid) {
  for (int row = 0; row <= 600; ++row) add(row / 100.0);
  const std::vector<double> times_s = retime(skeleton, waypoints(), {}, {4, 4});
  expect_within_bounds(times_s, {4, 4});
  // 6 rad at 2 rad/s, and half of each ramp of 0.5 s.
  EXPECT_NEAR(times_s.back(), 3.5, 0.01);
}

TEST_F(Timing, GivenTimesAreOnlyEverLengthened) {
  for (const double turn : {0.0, 0.1, 0.1, 4.0, 4.1}) add(turn);
  const std::vector<double> times_s =
      retime(skeleton, waypoints(), std::vector{5.0, 6.0, 9.0, 9.1, 11.0}, {50, 50});
  EXPECT_THAT(times_s,
              ::testing::Pointwise(::testing::DoubleNear(1e-5), {5.0, 6.0, 9.0, 10.95, 12.85}));
}

TEST_F(Timing, RandomWalksWithCornersAndPausesKeepEveryBound) {
  std::mt19937 random(7);
  std::normal_distribution<double> noise;
  for (int trial = 0; trial < 200; ++trial) {
    rows.clear();
    Eigen::Vector<double, 6> place = Eigen::Vector<double, 6>::Zero();
    Eigen::Vector<double, 6> heading = place;
    const double swerve = std::pow(10, -(trial % 4));
    for (int row = 0; row < 2 + trial % 60; ++row) {
      for (double& part : heading) part += (row == 0 ? 1 : swerve) * noise(random);
      if (random() % 25 != 0) place += 0.01 * std::exp(noise(random)) * heading;
      add(place[0], place[1], place[2], place.tail<3>());
    }
    const Retiming bounds{std::exp(2 + noise(random)), std::exp(noise(random)),
                          trial % 2 == 0 ? 1 : 0.3};
    const std::vector<double> times_s = retime(skeleton, waypoints(), {}, bounds);
    require_rising_times(times_s);
    expect_within_bounds(times_s, bounds);
  }
}

TEST_F(Timing, BadBoundsAreRefused) {
  EXPECT_REFUSED(retime(skeleton, waypoints(), {}, {0, 1}), "acceleration");
  EXPECT_REFUSED(retime(skeleton, waypoints(), {}, {1, NAN}), "acceleration");
  EXPECT_REFUSED(retime(skeleton, waypoints(), {}, {1, 1, 1.5}), "speed_share");
  EXPECT_REFUSED(require_rising_times(std::vector{0.0, 1.0, 1.0}), "out of order");
}

}  // namespace
}  // namespace rigcast::planning
