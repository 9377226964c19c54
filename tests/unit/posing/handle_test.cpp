#include "posing/handle.h"

#include <gtest/gtest.h>

#include <cmath>

#include "bench.h"

namespace rigcast::viewer {
namespace {

TEST(Handles, ADotStaysUnderThePointerAtItsOwnDepth) {
  for (const bool orthographic : {false, true}) {
    const Lens lens = lens_from({4, 3, 2}, orthographic);
    const Handle dot{Handle::Shape::kDot, {0.5, 0.2, -0.3}};
    const Eigen::Vector3d shift =
        HandleTracker(dot, lens, *lens.project(dot.origin)).follow({100, 450}).shift;
    EXPECT_LT((*lens.project(dot.origin + shift) - Eigen::Vector2d(100, 450)).norm(), 1e-6);
    EXPECT_NEAR(shift.dot(lens.towards_eye()), 0, 1e-9);
  }
}

TEST(Handles, AnArrowSlidesAlongItsAxis) {
  for (const bool orthographic : {false, true}) {
    const Lens lens = lens_from({4, 3, 2}, orthographic);
    const Handle arrow{Handle::Shape::kArrow, {0, 0, 0.2}, {0, 1, 0}};
    HandleTracker tracker(arrow, lens, *lens.project({0, 0.1, 0.2}));
    EXPECT_TRUE(tracker.follow(*lens.project({0, -0.6, 0.2})).shift.isApprox(-0.7 * arrow.axis));
  }
}

TEST(Handles, ARingCountsWholeTurnsFromEitherSide) {
  for (const double height : {3.0, -3.0}) {
    const Lens lens = lens_from({4, 3, height});
    HandleTracker tracker({Handle::Shape::kRing}, lens, *lens.project({1, 0, 0}));
    for (int i = 1; i <= 8; ++i) {
      EXPECT_NEAR(tracker.follow(*lens.project({std::cos(i), std::sin(i), 0})).turn_rad, i, 1e-9);
    }
  }
}

TEST(Handles, ARingSeenEdgeOnRollsItsNearSide) {
  const Lens lens = lens_from({5, 0, 0});
  HandleTracker tracker({Handle::Shape::kRing}, lens, {400, 300});
  EXPECT_NEAR(tracker.follow({400 + kRingRadiusPt, 300}).turn_rad, 1, 1e-9);
}

TEST(Handles, KeepTheirSizeOnTheScreen) {
  for (const double distance : {0.5, 50.0}) {
    const Lens lens = lens_from({0, 0, distance});
    EXPECT_TRUE(miss_pt({Handle::Shape::kRing}, lens, {400 + kRingRadiusPt, 300}));
    EXPECT_FALSE(miss_pt({Handle::Shape::kRing}, lens, {400 + kRingRadiusPt + 10, 300}));
    EXPECT_TRUE(trace({Handle::Shape::kArrow}, lens).empty()) << "it points at the eye";
  }
}

}  // namespace
}  // namespace rigcast::viewer
