#include "common/animation/keys.h"

#include <gtest/gtest.h>

#include "common/animation/blending.h"
#include "common/animation/sampling.h"
#include "common/animation/take.h"
#include "tests/support/errors.h"
#include "tests/support/random_rig.h"

namespace rigcast {
namespace {

using testing::ElementsAre;

Skeleton with_clips(Rig rig, const std::vector<Motion>& motions) {
  for (const Motion& motion : motions) {
    validate(motion);
    rig.graph.clips.push_back(
        {std::to_string(rig.graph.clips.size()), {.data = std::make_shared<const Motion>(motion)}});
  }
  return compile(std::move(rig));
}

// "a" carries "b"; both are continuous.
Rig two_spinners() {
  const Joint spins{.kind = JointKind::kContinuous};
  return {.graph = {.nodes = {{.name = "a", .joint = spins},
                              {.name = "b", .parent = "a", .joint = spins}}}};
}

Pose pose_at(const Skeleton& skeleton, int clip, double time_s) {
  Pose pose = skeleton.rest_pose;
  sample_clip(skeleton.clips[clip], time_s, pose);
  return pose;
}

// The largest difference of any number, q and -q being the same.
double gap_between(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  double gap = 0;
  for_each_channel(skeleton, {}, [&](const SkeletonJoint&, Channel channel, Slice slice) {
    const auto x = Eigen::VectorXd::Map(&a[slice.offset], slice.width);
    const auto y = Eigen::VectorXd::Map(&b[slice.offset], slice.width);
    const double sign = channel == Channel::kRotation && x.dot(y) < 0 ? -1 : 1;
    gap = std::max(gap, (x - sign * y).norm());
  });
  return gap;
}

TEST(Keys, KeyedPosesComeBackAndTrimmingKeepsTheMotion) {
  test::Random random(4);
  for (const Interpolation interpolation :
       {Interpolation::kStep, Interpolation::kLinear, Interpolation::kSmooth}) {
    const Rig rig = test::random_rig(random);
    const Skeleton bare = compile(rig);
    Motion motion;
    std::map<double, Pose> keyed;
    for (const double time_s : {2.0, 0.0, 3.0, 1.0, 2.0}) {
      keyed[time_s] = test::random_pose(random, bare);
      set_keys(motion, bare, keyed[time_s], time_s, {}, interpolation);
    }
    Motion trimmed = motion;
    trim(trimmed, {0.4, 2.7}, -0.4);

    const Skeleton skeleton = with_clips(rig, {motion, trimmed});
    EXPECT_THAT(key_times_s(motion, {}), ElementsAre(0, 1, 2, 3));
    EXPECT_NEAR(time_span_s(trimmed).upper, 2.3, 1e-12);
    for (const auto& [time_s, pose] : keyed) {
      EXPECT_LT(gap_between(bare, pose_at(skeleton, 0, time_s), pose), 1e-12);
    }
    for (const double time_s : {0.0, 0.3, 0.9, 1.7, 2.29}) {
      EXPECT_LT(gap_between(bare, pose_at(skeleton, 1, time_s), pose_at(skeleton, 0, time_s + 0.4)),
                1e-9);
    }
  }
}

TEST(Keys, AContinuousJointKeepsItsTurns) {
  const Skeleton bare = compile(two_spinners());
  Motion motion;
  set_keys(motion, bare, Pose{0, 0}, 0, {"a"}, {});
  set_keys(motion, bare, Pose{20, 5}, 1, {"a"}, {});
  EXPECT_EQ(pose_at(with_clips(two_spinners(), {motion}), 0, 0.5), (Pose{10, 0}));
}

TEST(Keys, MoveAndDeleteByTimeAndJoint) {
  const Skeleton bare = compile(two_spinners());
  Motion motion;
  for (const double time_s : {0.0, 1.0 / 3, 1.0}) {
    set_keys(motion, bare, Pose{time_s, time_s}, time_s, {}, {});
  }
  move_keys(motion, 0.3333, 2, {"b"});
  EXPECT_THAT(motion.tracks[1].times_s, ElementsAre(0, 1, 2));
  EXPECT_THAT(motion.tracks[1].values, ElementsAre(0, 1, 1.0 / 3));
  EXPECT_REFUSED(move_keys(motion, 2, 3, {"a"}), "there is no key at 2 s");

  delete_keys(motion, {0, 1}, {});
  ASSERT_EQ(motion.tracks.size(), 1);
  EXPECT_THAT(motion.tracks[0].times_s, ElementsAre(2));
  EXPECT_REFUSED(trim(motion, {5, 6}, 0), "the keys run from 2 s to 2 s");
}

TEST(Take, HoldsWhatStandsStillAndLeavesOutWhatRests) {
  Take take(compile(two_spinners()), {});
  for (const auto& [time_s, a] : std::vector<std::pair<double, double>>{
           {0, 0}, {1, 0}, {2, 0}, {3, 9}, {3, 1}, {4, 1}, {5, 1}}) {
    take.add(time_s, Pose{a, 0});
  }
  const Motion motion = take.motion();
  ASSERT_EQ(motion.tracks.size(), 1);
  EXPECT_THAT(motion.tracks[0].times_s, ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(motion.tracks[0].values, ElementsAre(0, 0, 1, 1));
}

TEST(Mix, LayersBlendByWeightAndSubtreeAndLoopByTheirOwnLength) {
  const auto ramps = [](double length_s, double end) {
    return Motion{{{.joint = "a", .times_s = {0, length_s}, .values = {0, end}},
                   {.joint = "b", .times_s = {0, length_s}, .values = {0, end}}}};
  };
  const Skeleton skeleton = with_clips(two_spinners(), {ramps(1, 1), ramps(4, 400)});
  const Mix mix{.layers = {{.clip = 1, .weight = 0.5, .subtree = 1, .offset_s = 0.5}},
                .loop = true};
  Pose pose(2);
  sample_mix(skeleton, mix, 2.25, pose);
  EXPECT_EQ(pose, (Pose{0.25, (0.25 + 275) / 2}));
  sample_mix(skeleton, mix, -1.25, pose);
  EXPECT_EQ(pose, (Pose{0.75, (0.75 + 325) / 2}));
}

}  // namespace
}  // namespace rigcast
