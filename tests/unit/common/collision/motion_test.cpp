#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/collision/motion/clip_check.h"
#include "common/collision/motion/prover.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/travel.h"
#include "tests/unit/common/collision/solids.h"

namespace rigcast::test {
namespace {

Pose with_random_scales(Random& random, const Skeleton& skeleton, Pose pose) {
  for (const SkeletonJoint& joint : skeleton.joints) {
    const Slice scale = channel_slice(joint, Channel::kScale);
    for (int i = 0; i < scale.width; ++i)
      pose[joint.offset + scale.offset + i] *= uniform(random, 0.7, 1.4);
  }
  return pose;
}

TEST(CollisionMotion, NoPointMovesFurtherThanItsSweep) {
  Random random(1);
  for (int number = 0; number < 150; ++number) {
    SCOPED_TRACE(number);
    SolidRig solid(random_solid_rig(random, {.nodes = 7, .affine = number % 2 == 0}, 0.4));
    const Skeleton& skeleton = solid.skeleton;
    const Pose from = random_pose(random, skeleton);
    const Pose to = number % 3 == 0
                        ? with_random_scales(random, skeleton, random_pose(random, skeleton))
                        : random_pose(random, skeleton);
    const auto pose_at = [&](double share) {
      Pose pose = from;
      blend_pose(skeleton, from, to, share, pose);
      return pose;
    };
    std::vector<double> rates;
    std::vector<int> moving;
    collision::set_steady_rates(skeleton, from, to, rates, moving);
    collision::Sweep sweep;
    sweep.begin(solid.scene->model(), rates, pose_at(0.5));
    const double here = uniform(random, 0, 1);
    const double there = number % 4 < 2 ? uniform(random, 0, 1) : std::min(here + 0.01, 1.0);
    solid.checker.place(pose_at(here));
    sweep.start_from(solid.checker.placement());
    for (const collision::Fixture& fixture :
         solid.scene->model().fixtures().subspan(solid.scene->model().first_moving())) {
      const int node = solid.scene->model().links()[fixture.link].node;
      const Eigen::Vector3d point =
          fixture.solid.centre + fixture.solid.radius * random_direction(random);
      const double moved = (world_from_node(skeleton, pose_at(there), node) * point -
                            world_from_node(skeleton, pose_at(here), node) * point)
                               .norm();
      ASSERT_LE(moved, std::abs(there - here) * sweep.speed_of(fixture.link) + 1e-12);
    }
  }
}

TEST(CollisionMotion, WhatIsProvedFreeIsFreeAndWhatIsBlockedTouches) {
  Random random(2);
  int proved = 0;
  int blocked = 0;
  for (int number = 0; number < 260; ++number) {
    SCOPED_TRACE(number);
    const Rig rig = random_solid_rig(random, {.nodes = 6, .affine = number % 3 == 0}, 0.4);
    const Geometry thing = random_geometry(random, 1.5);
    SolidRig solid(rig, {obstacle("thing", thing, shifted(1, 0, 0))}, number % 4 == 0 ? 0.03 : 0);
    const Pose from = random_pose(random, solid.skeleton);
    const Pose to = random_pose(random, solid.skeleton);
    if (solid.checker.collides(from)) continue;
    collision::Prover prover(solid.checker);
    const auto first = prover.check(from, to, {.first = true, .max_poses = 1'000'000});
    EXPECT_EQ(prover.check(from, to, {.max_poses = 1'000'000}).has_value(), first.has_value());
    Pose until = to;
    if (first) blend_pose(solid.skeleton, from, to, first->free_until, until);
    EXPECT_TRUE(solid.seems_free(from, until, 400));
    ++(first ? blocked : proved);
    if (!first) continue;
    solid.checker.place(until);
    EXPECT_LT(solid.checker.contact(first->pair).separation.distance, solid.scene->margin() + 1e-4);
  }
  EXPECT_GT(proved, 60);
  EXPECT_GT(blocked, 40);
}

TEST(CollisionMotion, NothingSlipsThroughASheetOrPastAWire) {
  SolidRig solid(flying_ball(), {obstacle("sheet", Rectangle{{1, 1}}),
                                 obstacle("wire", Cylinder{1e-5, 1}, shifted(5, 0, 0))});
  collision::Prover prover(solid.checker);
  const auto blockage = prover.check(ball_at(0, 0, -137), ball_at(0, 0, 863), {.first = true});
  ASSERT_TRUE(blockage);
  EXPECT_NEAR(1000 * blockage->share, 136.9, 1e-5);
  EXPECT_TRUE(prover.check(ball_at(5.1, -30, 0), ball_at(5.1, 70, 0)));
  EXPECT_FALSE(prover.check(ball_at(5.1001, -30, 0), ball_at(5.1001, 70, 0)));
}

TEST(CollisionMotion, ACrowdIsThinnedBeforeItsPairsAreListed) {
  Rig rig = flying_ball();
  for (int index = 1; index < 12; ++index)
    rig.graph.nodes[0].shapes.push_back({Sphere{0.1}, shifted(0, 0, 0.001 * index)});
  std::vector<collision::Obstacle> posts;
  for (int index = 0; index < 4000; ++index) {
    const int row = index / 80;
    posts.push_back(obstacle("", Sphere{0.1}, shifted(index % 80, row, 0)));
  }
  SolidRig solid(rig, posts);
  collision::Prover prover(solid.checker);
  EXPECT_FALSE(prover.check(ball_at(-1, 20.5, 0), ball_at(81, 20.5, 0)));
  EXPECT_TRUE(prover.check(ball_at(-1, 20.5, 0), ball_at(81, 20.85, 0)));
}

std::optional<double> first_collision_s(Rig rig, const Track& track,
                                        const collision::Obstacle& thing) {
  rig.graph.clips.push_back({"clip", {.data = std::make_shared<Motion>(Motion{{track}})}});
  SolidRig solid(rig, {thing});
  const auto blockage =
      check_clip(solid.checker, solid.skeleton.clips[0], solid.skeleton.rest_pose, {});
  return blockage ? std::optional(blockage->time_s) : std::nullopt;
}

TEST(CollisionMotion, AClipIsCheckedBetweenItsKeys) {
  const collision::Obstacle post = obstacle("post", Cylinder{0.001, 1}, shifted(0.8, 0, 0));
  Track swing{.joint = "l0", .times_s = {2, 4}, .values = {-1, 1}};
  EXPECT_NEAR(first_collision_s(solid_arm(1), swing, post).value(), 3 - std::asin(0.051 / 0.8),
              1e-4);
  swing.interpolation = Interpolation::kSmooth;
  EXPECT_TRUE(first_collision_s(solid_arm(1), swing, post));
  swing.interpolation = Interpolation::kStep;
  EXPECT_FALSE(first_collision_s(solid_arm(1), swing, post))
      << "it jumps, and is never at the post";
  swing.values = {-1, 0};
  EXPECT_EQ(first_collision_s(solid_arm(1), swing, post), 4);

  Track overshoot{"l0",   Channel::kValues, Interpolation::kCubic, {0, 1}, {-0.5, -0.5},
                  {0, 0}, {3.2, 0}};
  EXPECT_TRUE(first_collision_s(solid_arm(1), overshoot, post));
  overshoot.out_tangents = {2.8, 0};
  EXPECT_FALSE(first_collision_s(solid_arm(1), overshoot, post));
}

TEST(CollisionMotion, AClipsRotationsAreCheckedBetweenItsKeys) {
  Rig rig = solid_arm(1);
  rig.graph.nodes[0].joint = Joint{.kind = JointKind::kBall};
  const double s = std::sin(0.6);
  const double c = std::cos(0.6);
  for (const Interpolation interpolation : {Interpolation::kLinear, Interpolation::kSmooth}) {
    const Track swing{"l0", Channel::kRotation, interpolation, {0, 1}, {0, 0, -s, c, 0, 0, s, c}};
    EXPECT_TRUE(
        first_collision_s(rig, swing, obstacle("post", Cylinder{0.001, 1}, shifted(0.8, 0.3, 0))));
    EXPECT_FALSE(
        first_collision_s(rig, swing, obstacle("post", Cylinder{0.001, 1}, shifted(1.06, 0, 0))));
  }
}

}  // namespace
}  // namespace rigcast::test
