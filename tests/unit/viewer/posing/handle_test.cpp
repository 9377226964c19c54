#include "viewer/posing/handle.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/unit/viewer/posing/fixture.h"

namespace rigcast::viewer {
namespace {

TEST(Handles, ADotStaysUnderThePointerAtItsOwnDepth) {
  for (const bool orthographic : {false, true}) {
    const ViewportCamera camera = camera_from({4, 3, 2}, orthographic);
    const Handle dot{Handle::Shape::kDot, {0.5, 0.2, -0.3}};
    const Eigen::Vector3d shift =
        HandleTracker(dot, camera, *camera.project(dot.origin)).follow({100, 450}).shift;
    EXPECT_LT((*camera.project(dot.origin + shift) - Eigen::Vector2d(100, 450)).norm(), 1e-6);
    EXPECT_NEAR(shift.dot(camera.towards_eye()), 0, 1e-9);
  }
}

TEST(Handles, AnArrowSlidesAlongItsAxis) {
  for (const bool orthographic : {false, true}) {
    const ViewportCamera camera = camera_from({4, 3, 2}, orthographic);
    const Handle arrow{Handle::Shape::kArrow, {0, 0, 0.2}, {0, 1, 0}};
    HandleTracker tracker(arrow, camera, *camera.project({0, 0.1, 0.2}));
    EXPECT_TRUE(tracker.follow(*camera.project({0, -0.6, 0.2})).shift.isApprox(-0.7 * arrow.axis));
  }
}

TEST(Handles, ARingCountsWholeTurnsFromEitherSide) {
  for (const double height : {3.0, -3.0}) {
    const ViewportCamera camera = camera_from({4, 3, height});
    HandleTracker tracker({Handle::Shape::kRing}, camera, *camera.project({1, 0, 0}));
    for (int i = 1; i <= 8; ++i) {
      EXPECT_NEAR(tracker.follow(*camera.project({std::cos(i), std::sin(i), 0})).turn_rad, i, 1e-9);
    }
  }
}

TEST(Handles, ARingSeenEdgeOnRollsItsNearSide) {
  const ViewportCamera camera = camera_from({5, 0, 0});
  HandleTracker tracker({Handle::Shape::kRing}, camera, {400, 300});
  EXPECT_NEAR(tracker.follow({400 + kRingRadiusPt, 300}).turn_rad, 1, 1e-9);
}

TEST(Handles, KeepTheirSizeOnTheScreen) {
  for (const double distance : {0.5, 50.0}) {
    const ViewportCamera camera = camera_from({0, 0, distance});
    EXPECT_TRUE(pointer_distance_pt({Handle::Shape::kRing}, camera, {400 + kRingRadiusPt, 300}));
    EXPECT_FALSE(
        pointer_distance_pt({Handle::Shape::kRing}, camera, {400 + kRingRadiusPt + 10, 300}));
    EXPECT_TRUE(screen_path({Handle::Shape::kArrow}, camera).empty()) << "it points at the eye";
  }
}

}  // namespace
}  // namespace rigcast::viewer
