#include "common/humanoid/retarget.h"

#include "common/animation/take.h"
#include "common/formats/load_file.h"
#include "common/humanoid/foot_lock.h"
#include "common/kinematics/pose.h"
#include "common/kinematics/travel.h"
#include "tests/support/paths.h"
#include "tests/unit/common/humanoid/people.h"

namespace rigcast::test {
namespace {

using Eigen::Vector3d;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double kCreepMPerS = 0.08;

humanoid::RetargetedClip retargeted(const Person& source, const Motion& motion,
                                    const Person& target) {
  Rig rig = *source.skeleton.rig;
  rig.graph.clips.push_back({"take", {.data = std::make_shared<const Motion>(motion)}});
  const Skeleton skeleton = compile(std::move(rig));
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  return humanoid::retarget_clip(*found.body, skeleton.clips.front(), target.body());
}

// How far the left toe travels in the middle of its second contact.
double slide_m(const Person& person, const Motion& motion) {
  return (person.at("l_toe", pose_at(person.skeleton, motion, 1.55)) -
          person.at("l_toe", pose_at(person.skeleton, motion, 1.15)))
      .norm();
}

double worst_limb_deg(const Person& source, const Pose& theirs, const Person& target,
                      const Pose& ours) {
  double worst_rad = 0;
  for (const std::string side : {"l_", "r_"}) {
    for (const auto& [from, to] : {std::pair("upperarm", "forearm"), std::pair("forearm", "hand"),
                                   std::pair("thigh", "shin"), std::pair("shin", "foot")}) {
      const double cosine = source.direction(side + from, side + to, theirs)
                                .dot(target.direction(side + from, side + to, ours));
      worst_rad = std::max(worst_rad, std::acos(std::min(cosine, 1.0)));
    }
  }
  return worst_rad / kRadPerDegree;
}

TEST(Retarget, ACopyUnderOtherNamesAxesUnitAndRestPoseMovesTheSame) {
  const Person source;
  const Person copy({.rename = [](const std::string& name) { return "Bip01 " + name; },
                     .axes_seed = 7,
                     .unit = 100,
                     .is_y_up = true,
                     .arms_down_rad = 0.8});
  const Motion walk = make_walk(source, kCreepMPerS, 0.3);
  const humanoid::RetargetedClip result = retargeted(source, walk, copy);
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
  EXPECT_EQ(time_span_s(result.motion).upper, 3);
  for (int frame = 0; frame <= 30; ++frame) {
    const Pose theirs = pose_at(source.skeleton, walk, frame / 10.0);
    const Pose ours = pose_at(copy.skeleton, result.motion, frame / 10.0);
    for (const SkeletonNode& node : source.skeleton.nodes) {
      ASSERT_LT(
          (copy.at(node.name, ours) - source.at(node.name, theirs) + Vector3d(0, 0, 0.3)).norm(),
          1e-4)
          << node.name;
    }
  }
}

TEST(Retarget, OtherBodiesPointAlikeAndStayPlantedOnTheirFloor) {
  const Person source;
  const Motion walk = make_walk(source, kCreepMPerS, -0.2);
  for (const Build& build :
       {Build{.axes_seed = 1, .arms_down_rad = 0.6, .shin_m = 0.3, .arm_m = 0.35, .spine_bones = 5},
        Build{.axes_seed = 2,
        .arms_down_rad = 1.5,
        .shin_m = 0.5,
        .spine_bones = 1,
        .has_extras = false,
        .is_robot = true}}) {
    const Person target(build);
    const Motion motion = retargeted(source, walk, target).motion;
    EXPECT_LT(slide_m(target, motion), slide_m(source, walk));
    EXPECT_NEAR(target.at("l_toe", pose_at(target.skeleton, motion, 1.3)).z(), 0.02, 2e-3);
    Pose last = pose_at(target.skeleton, motion, 0);
    for (int frame = 1; frame <= 180; ++frame) {
      const Pose ours = pose_at(target.skeleton, motion, frame / 60.0);
      ASSERT_LT(worst_limb_deg(source, pose_at(source.skeleton, walk, frame / 60.0), target, ours),
                8)
          << frame;
      for (const SkeletonJoint& joint : target.skeleton.joints) {
        ASSERT_TRUE(within_limits(joint, ours)) << joint.name;
        ASSERT_LT(travel_between(joint, last, ours).turn_rad, 0.15) << joint.name << frame;
      }
      last = ours;
    }
  }
}

TEST(Retarget, TwistsAndFingersCarryOver) {
  const Person source;
  const Person target({.axes_seed = 3, .arms_down_rad = 0.6, .arm_m = 0.35});
  const Pose theirs = pose_at(source.skeleton, make_walk(source, 0, 5), 0.4);
  Pose ours = target.skeleton.rest_pose;
  EXPECT_NEAR(humanoid::retarget_pose(source.body(), theirs, target.body(), {}, ours).source_floor,
              5, 1e-3);
  EXPECT_GT(source.direction("r_index1", "r_pinky1", theirs)
                .dot(target.direction("r_index1", "r_pinky1", ours)),
            0.9999);
  EXPECT_NEAR(target.turn_deg("r_index2", ours), 50, 1e-3);
  EXPECT_NEAR(target.at("l_toe", ours).z(), 0.02, 1e-3);
  humanoid::retarget_pose(source.body(), theirs, target.body(), {.source_floor = 4.5}, ours);
  EXPECT_NEAR(target.at("l_toe", ours).z(), 0.52, 1e-3);
}

TEST(Retarget, ACalibrationFrameDoesNoHarm) {
  const Person source;
  const Person target({.shin_m = 0.3});
  const Motion walk = make_walk(source, kCreepMPerS, 0.5);
  Take take(source.skeleton, {});
  take.add(-1 / 60.0, source.skeleton.rest_pose);
  for (int frame = 0; frame <= 180; ++frame)
    take.add(frame / 60.0, pose_at(source.skeleton, walk, frame / 60.0));
  const humanoid::RetargetedClip result = retargeted(source, take.motion(), target);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("calibration")));
  const Motion clean = retargeted(source, walk, target).motion;
  for (const double time_s : {-1.0, 0.0, 1.3}) {
    for (const char* name : {"l_hand", "l_toe"}) {
      EXPECT_LT((target.at(name, pose_at(target.skeleton, result.motion, time_s)) -
                 target.at(name, pose_at(target.skeleton, clean, time_s)))
                    .norm(),
                0.01);
    }
  }
}

TEST(FootLock, FindsTheContactsOfACapturedRun) {
  SKIP_WITHOUT_DATA();
  const Skeleton skeleton = compile(formats::load_file(data_dir() / "bvh/cmu_daz/09_01.bvh").rig);
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  const Motion& run = *skeleton.rig->graph.clips.front().motion.data;
  const humanoid::FootLock lock(humanoid::require_body(found), run.tracks.front().times_s,
                                [&](double time_s) { return pose_at(skeleton, run, time_s); });
  EXPECT_GE(lock.contact_count(), 3);
}

TEST(FootLock, HoldsEachBallStillAndMovesLittleElse) {
  const Person person({.axes_seed = 4, .is_y_up = true});
  const Motion walk = make_walk(person, 0.15, 1);
  std::vector<double> times_s(181);
  for (int frame = 0; frame <= 180; ++frame) times_s[frame] = frame / 60.0;
  const auto walk_at = [&](double time_s) { return pose_at(person.skeleton, walk, time_s); };
  humanoid::FootLock lock(person.body(), times_s, walk_at);
  EXPECT_EQ(lock.contact_count(), 7);
  Take take(person.skeleton, {});
  double last_change_deg = 0;
  for (int frame = 0; frame <= 180; ++frame) {
    const Pose before = walk_at(times_s[frame]);
    Pose pose = before;
    lock.apply(frame, pose);
    take.add(times_s[frame], pose);
    EXPECT_LT((person.at("l_toe", pose) - person.at("l_toe", before)).norm(), 0.06);
    EXPECT_LT((person.at("l_hand", pose) - person.at("l_hand", before)).norm(), 0.02);
    const double change_deg = person.turn_deg("l_shin", pose) - person.turn_deg("l_shin", before);
    if (frame > 0) {
      EXPECT_NEAR(change_deg, last_change_deg, 2) << frame;
    }
    last_change_deg = change_deg;
  }
  EXPECT_GT(slide_m(person, walk), 0.05);
  EXPECT_LT(slide_m(person, take.motion()), 1e-4);
}

}  // namespace
}  // namespace rigcast::test
