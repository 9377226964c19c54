#include "common/animation/sampling.h"

#include <gtest/gtest.h>

#include "common/model/rotation.h"

namespace rigcast {
namespace {

double sampled(const Track& track, double time_s) {
  double value = 0;
  sample_track(track, time_s, {&value, 1});
  return value;
}

TEST(Sampling, LinearAndStepHoldTheirEnds) {
  Track track{.times_s = {1, 3}, .values = {10, 20}};
  EXPECT_EQ(sampled(track, 0), 10);
  EXPECT_EQ(sampled(track, 1.5), 12.5);
  EXPECT_EQ(sampled(track, 9), 20);
  track.interpolation = Interpolation::kStep;
  EXPECT_EQ(sampled(track, 2.99), 10);
  EXPECT_EQ(sampled(track, 3), 20);
}

TEST(Sampling, CubicReproducesACubicFromItsSlopes) {
  const Track cube{.interpolation = Interpolation::kCubic,
                   .times_s = {1, 3},
                   .values = {1, 27},
                   .in_tangents = {99, 27},
                   .out_tangents = {3, 99}};
  for (const double t : {1.2, 2.0, 2.7}) EXPECT_NEAR(sampled(cube, t), t * t * t, 1e-12);
}

TEST(Sampling, SmoothHasNoCornersAndNeverOvershoots) {
  const Track track{
      .interpolation = Interpolation::kSmooth, .times_s = {0, 1, 1.2, 4}, .values = {0, 0.1, 5, 5}};
  for (int i = 0; i < 400; ++i) {
    EXPECT_LE(sampled(track, i * 0.01), sampled(track, (i + 1) * 0.01) + 1e-12);
  }
  EXPECT_EQ(sampled(track, 1), 0.1);
  EXPECT_NEAR((sampled(track, 1 + 1e-7) - 0.1) / 1e-7, (0.1 - sampled(track, 1 - 1e-7)) / 1e-7,
              1e-3);
}

TEST(Sampling, RotationsTakeTheShortWay) {
  for (const Interpolation interpolation : {Interpolation::kLinear, Interpolation::kSmooth}) {
    const Track track{.channel = Channel::kRotation,
                      .interpolation = interpolation,
                      .times_s = {0, 1},
                      .values = {0, 0, 0, 1, 0, 0, -std::sin(0.5), -std::cos(0.5)}};
    Eigen::Quaterniond halfway;
    sample_track(track, 0.5, {halfway.coeffs().data(), 4});
    EXPECT_NEAR(halfway.norm(), 1, 1e-15);
    EXPECT_NEAR(rotation_vector(halfway).z(), 0.5, 1e-12);
  }
}

TEST(Sampling, AClipWritesOnlyWhatItDrives) {
  const Motion motion{
      {{.joint = "b", .channel = Channel::kTranslation, .times_s = {0}, .values = {1, 2, 3}}}};
  const Skeleton skeleton =
      compile({.graph = {.nodes = {{.name = "a", .joint = Joint{.kind = JointKind::kRevolute}},
                                   {.name = "b", .joint = Joint{.kind = JointKind::kFree}}},
                         .clips = {{"c", {.data = std::make_shared<const Motion>(motion)}}}}});
  Pose pose(8, 7.0);
  sample_clip(skeleton.clips[0], 5, pose);
  EXPECT_EQ(pose, (Pose{7, 1, 2, 3, 7, 7, 7, 7}));
}

}  // namespace
}  // namespace rigcast
