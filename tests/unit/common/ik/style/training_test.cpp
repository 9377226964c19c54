#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "common/ik/style/latent_map.h"
#include "common/ik/style/prior.h"
#include "common/model/rotation.h"
#include "tests/support/errors.h"
#include "tests/unit/common/ik/style/motions.h"

namespace rigcast::test {
namespace {

constexpr double kTurnRad = 2 * std::numbers::pi;

// The least and the greatest value of one feature over a style's examples.
Range feature_range(const style::Style& learned, int feature) {
  const Eigen::Index features = std::ssize(learned.scales);
  const Eigen::MatrixXd examples = Eigen::MatrixXd::Map(learned.examples.data(), features,
                                                        std::ssize(learned.examples) / features);
  return {examples.row(feature).minCoeff(), examples.row(feature).maxCoeff()};
}

double feature_width(const style::Style& learned, int feature) {
  const Range range = feature_range(learned, feature);
  return range.upper - range.lower;
}

TEST(StyleTraining, RepeatsExactlyWhetherOrNotItIsWatched) {
  const Skeleton body = compile(torso());
  const std::vector<style::Sequence> motions{lifting_motion(body, 90)};
  const style::TrainingOptions options{.active_poses = 30};
  std::vector<double> shares;
  const style::Style watched = style::train(body, motions, options, [&](double share) {
    shares.push_back(share);
    return true;
  });
  EXPECT_EQ(style::train(compile(torso()), motions, options), watched);
  EXPECT_NE(style::train(body, motions, {.active_poses = 30, .iterations = 9}), watched);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
}

TEST(StyleTraining, StopsWhenTold) {
  const Skeleton finger = compile(planar_arm(3));
  int refusals = 0;
  const auto until_a_tenth = [&](double share) { return share < 0.1 || ++refusals == 0; };
  EXPECT_REFUSED(style::train(finger, {finger_motion(1)}, {}, until_a_tenth), "cancelled");
  EXPECT_EQ(refusals, 1);
}

TEST(StyleTraining, EveryExampleActiveOrNotHasALatentPointThatGivesItBack) {
  const Skeleton body = compile(torso());
  const style::Style learned =
      style::train(body, {lifting_motion(body, 200)}, {.active_poses = 40});
  EXPECT_EQ(learned.active_examples, 40);
  const style::Prior prior(body, learned);
  ASSERT_EQ(prior.latents().cols(), 200);
  const Eigen::Index features = std::ssize(learned.scales);
  style::Prediction prediction;
  for (Eigen::Index i = 0; i < 200; ++i) {
    prior.process().find_variance(prior.latents().col(i), prediction);
    prior.process().find_mean(prediction);
    const Eigen::VectorXd example = Eigen::VectorXd::Map(&learned.examples[i * features], features);
    ASSERT_LT((prediction.mean - example).cwiseAbs().maxCoeff(), 0.05) << i;
  }
}

TEST(StyleTraining, TheActiveSetTakesInARarePose) {
  const Skeleton finger = compile(planar_arm(3, {-3, 3}));
  style::Sequence motion = finger_motion(0, 300);
  motion[157][2] = 2;
  const PriorPointer prior = learn(finger, motion, {.active_poses = 12});
  EXPECT_EQ(prior->examples().cols(), 12);
  EXPECT_GT(prior->examples().row(2).maxCoeff(), 1.9);
}

TEST(StyleTraining, AFeatureThatNeverVariesIsKeptToButYieldsToAGoal) {
  const Skeleton finger = compile(planar_arm(3, {-3, 3}));
  style::Sequence motion = finger_motion(0);
  for (Pose& pose : motion) pose[2] = 0.8;
  const style::Style learned = style::train(finger, {motion});
  EXPECT_THAT(learned.scales, ::testing::Each(::testing::Le(100 + 1e-9)));

  const Eigen::Vector3d usual = position_of(finger, {0.2, 1, 0.8}, "tip");
  ik::Problem problem{{position_goal(finger, "tip", usual)},
                      {.styles = {{style::make_prior(finger, learned)}}}};
  EXPECT_NEAR(solve_honestly(finger, problem, finger.rest_pose).pose[2], 0.8, 0.01);
  problem.goals = {position_goal(finger, "tip", {2.99, 0, 0})};
  EXPECT_EQ(solve_honestly(finger, problem, finger.rest_pose).outcome, ik::Outcome::kReached);
}

TEST(StyleTraining, AnAngleThatWrapsIsContinuous) {
  const Skeleton finger = compile(planar_arm(3));
  style::Sequence motion = finger_motion(1);
  for (Pose& pose : motion) pose[0] = std::remainder(pose[0] + kTurnRad / 2, kTurnRad);
  const style::Style learned = style::train(finger, {motion});
  EXPECT_NEAR(feature_width(learned, 0), 1.4, 0.01);

  // The answer keeps to the turn that the seed is on.
  const ik::Problem problem{{position_goal(finger, "tip", position_of(finger, {3.2, 1, 1}, "tip"))},
                            {.styles = {{style::make_prior(finger, learned)}}}};
  for (const double turns : {-1.0, 0.0, 3.0}) {
    const Pose pose = solve_honestly(finger, problem, {3 + turns * kTurnRad, 0, 0}).pose;
    EXPECT_NEAR(pose[0], 3.2 + turns * kTurnRad, 0.05);
  }
}

TEST(StyleTraining, ARotationIsContinuousPastHalfATurnWhateverItsQuaternionsSign) {
  const Skeleton limb = compile(ball_limb());
  style::Sequence motion(46, limb.rest_pose);
  for (int i = 0; i < 46; ++i) {
    auto shoulder = rotation_of(limb, "shoulder", motion[i]);
    shoulder = rotation_from_vector({0, 0, 0.2 * i});
    if (i % 3 == 0) shoulder.coeffs() *= -1;
  }
  const style::Style learned = style::train(limb, {motion});
  EXPECT_NEAR(feature_width(learned, 2), 9, 1e-9);
  EXPECT_NEAR(feature_width(learned, 0), 0, 1e-9);
}

TEST(StyleTraining, WhereTheBodyStandsAndFacesIsLeftOutButItsTiltIsNot) {
  const Skeleton body = compile(torso());
  style::Sequence motion = lifting_motion(body);
  const style::Style upright = style::train(body, {motion});
  EXPECT_EQ(upright.scales.size(), 2 + 7 * 3);
  EXPECT_NEAR(feature_width(upright, 0) + feature_width(upright, 1), 0, 1e-9);

  const Eigen::Quaterniond stoop = rotation_from_vector({0.5, 0, 0});
  for (Pose& pose : motion) rotation_of(body, "hips", pose) *= stoop;
  const Eigen::Quaterniond heading = rotation_from_vector({0, 0, 2});
  Pose seed = body.rest_pose;
  seed[1] = 7;
  rotation_of(body, "hips", seed) = heading;
  const ik::Problem problem{.options = {.root_motion = true, .styles = {{learn(body, motion)}}}};
  Pose pose = solve_honestly(body, problem, seed).pose;
  EXPECT_EQ(pose[1], 7);
  EXPECT_LT(rotation_of(body, "hips", pose).angularDistance(heading * stoop), 1e-3);
}

TEST(StyleTraining, ATPoseAtFrameZeroIsLeftOutButAFastStartIsNot) {
  const Skeleton body = compile(torso());
  style::Sequence motion = lifting_motion(body);
  const style::Style clean = style::train(body, {motion});
  motion.insert(motion.begin(), body.rest_pose);
  style::Style with_t_pose = style::train(body, {motion});
  EXPECT_EQ(with_t_pose.trained_poses--, 51);
  EXPECT_EQ(with_t_pose, clean);

  const Skeleton finger = compile(planar_arm(3, {-9, 9}));
  style::Sequence fast;
  for (int i = 0; i < 10; ++i) fast.push_back({0.8 * i, 0, 0});
  EXPECT_NEAR(feature_width(style::train(finger, {fast}), 0), 7.2, 1e-9);
}

TEST(StyleTraining, TooFewPosesAreRefused) {
  const Skeleton body = compile(torso());
  const Pose low = lifted_arms(body, 0.2);
  const Pose high = lifted_arms(body, 1);
  EXPECT_REFUSED(style::train(body, {}), "at least 3 different ones, and these have 0");
  EXPECT_REFUSED(style::train(body, {{low}, {high}}), "these have 2");
  EXPECT_REFUSED(style::train(body, {{low, high, low, high}}), "these have 2");
  style::Sequence gliding = lifting_motion(body);
  for (Pose& pose : gliding) {
    const int arms = body.joints[1].offset;
    std::copy(low.begin() + arms, low.end(), pose.begin() + arms);
  }
  EXPECT_REFUSED(style::train(body, {gliding}), "where the body stands and faces");
  EXPECT_NO_THROW(learn(body, {low, high, lifted_arms(body, 0.5)}));
}

TEST(StyleTraining, BadPosesAndSettingsAreRefused) {
  const Skeleton finger = compile(planar_arm(3));
  style::Sequence motion = finger_motion(0);
  EXPECT_REFUSED(style::train(finger, {motion}, {.latent_dimensions = 1}), "from 2 to 16");
  EXPECT_REFUSED(style::train(finger, {motion}, {.active_poses = 401}), "from 3 to 400");
  EXPECT_REFUSED(style::train(finger, {motion}, {.iterations = -1}), "from 1 to 2000");
  motion[9][1] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_REFUSED(style::train(finger, {motion}), "a training pose");
  motion[9] = {0, 0};
  EXPECT_REFUSED(style::train(finger, {motion}), "has 2 numbers");

  const Skeleton rope = compile(planar_arm(style::kMaxFeatures + 1));
  const std::size_t size = rope.rest_pose.size();
  EXPECT_REFUSED(style::train(rope, {{Pose(size, 0), Pose(size, 1), Pose(size, 2)}}),
                 "animate fewer joints");
}

TEST(StyleTraining, ADamagedStyleIsRefused) {
  const Skeleton finger = compile(planar_arm(3));
  const style::Style sound = style::train(finger, {finger_motion(0)});
  const auto expect_refused = [&](const auto& damage) {
    style::Style damaged = sound;
    damage(damaged);
    EXPECT_REFUSED(style::make_prior(finger, damaged), "train it again");
  };
  expect_refused([](style::Style& s) { s.latents.pop_back(); });
  expect_refused([](style::Style& s) { s.joints[0].centre.clear(); });
  expect_refused([](style::Style& s) { s.examples[4] = kUnbounded; });
  expect_refused([](style::Style& s) { s.active_examples = 61; });
  expect_refused([](style::Style& s) { s.falloff = 0; });
  EXPECT_REFUSED(style::make_prior(compile(ball_limb()), sound), "no longer has any joint");
}

TEST(StyleMap, IsBrightWhereTheExamplesLieAndEachPlaceFindsItselfAgain) {
  const Skeleton body = compile(torso());
  const PriorPointer prior = learn(body, lifting_motion(body));
  const style::LatentMap map = style::draw_map(*prior, 64);
  ASSERT_EQ(map.examples.size(), 50);
  for (const Eigen::Vector2d& point : map.examples) {
    const Eigen::Vector2i cell = (64 * point).cast<int>();
    EXPECT_GT(map.likelihood.at(64 * cell.y() + cell.x()), 0.7);
    EXPECT_LT((style::map_point_of(*prior, style::latent_at(*prior, point)) - point).norm(), 1e-9);
  }
  EXPECT_EQ(style::latent_at(*prior, {-4, 9}), style::latent_at(*prior, {0, 1}));
  EXPECT_REFUSED(style::draw_map(*prior, 257), "from 2 to 256");
}

TEST(StyleMap, TellsAFewUnrelatedPosesApart) {
  const Skeleton arm = compile(planar_arm(6, {-3, 3}));
  for (unsigned count = 3; count <= 8; ++count) {
    Random random(count);
    std::vector<style::Sequence> poses(count);
    for (style::Sequence& one : poses) one = {random_pose(random, arm)};
    const PriorPointer prior = style::make_prior(arm, style::train(arm, poses));
    std::vector<Pose> found;
    for (const Eigen::Vector2d& dot : style::draw_map(*prior, 2).examples) {
      style::pose_at(arm, *prior, style::latent_at(*prior, dot), found.emplace_back(6));
    }
    const auto as_vector = [](const Pose& pose) { return Eigen::VectorXd::Map(pose.data(), 6); };
    Eigen::VectorXd mean = Eigen::VectorXd::Zero(6);
    for (const style::Sequence& one : poses) mean += as_vector(one[0]) / count;
    for (const style::Sequence& one : poses) {
      double miss = kUnbounded;
      for (const Pose& pose : found) {
        miss = std::min(miss, (as_vector(pose) - as_vector(one[0])).norm());
      }
      EXPECT_LT(miss, 0.5 * (mean - as_vector(one[0])).norm()) << count;
    }
  }
}

}  // namespace
}  // namespace rigcast::test
