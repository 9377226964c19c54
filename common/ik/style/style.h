#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

// Styles: models of how a character holds itself, learned from its poses. See docs/style.md.
namespace rigcast::style {

// docs/limits.md lists these for users.
inline constexpr int kMinPoses = 3;
inline constexpr int kMaxPoses = 100'000;
inline constexpr int kMaxFeatures = 768;  // 3 for a rotation, 1 for an angle or a distance.
inline constexpr int kMaxLatentDimensions = 16;
inline constexpr int kMaxActivePoses = 400;
inline constexpr int kMaxTrainingIterations = 2000;

// A joint that a style has features for.
struct StyleJoint {
  std::string name;
  JointKind kind = JointKind::kFixed;
  bool motion_root = false;    // Then only its tilt counts.
  std::vector<double> centre;  // What its features are measured from.

  bool operator==(const StyleJoint&) const = default;
};

// All that training finds, as plain numbers that refer to no one skeleton.
struct Style {
  std::vector<StyleJoint> joints;
  int trained_poses = 0;  // How many were given. The examples are a selection of them.
  int latent_dimensions = 0;
  int active_examples = 0;       // The first so many examples are the active set.
  std::vector<double> examples;  // Their features, example after example.
  std::vector<double> latents;   // Their latent points, in the same order.
  std::vector<double> scales;    // w, for each feature.
  // k(x, x') = signal exp(-falloff / 2 |x - x'|^2) + delta / precision: the paper's a, g and b.
  double signal = 1;
  double falloff = 1;
  double precision = 1;

  bool operator==(const Style&) const = default;
};

// Whole poses in the order of their times. A named pose is a sequence of one.
using Sequence = std::vector<Pose>;

// 0 takes the default.
struct TrainingOptions {
  int latent_dimensions = 0;  // At least 2.
  int active_poses = 0;       // At least kMinPoses.
  int iterations = 0;
};

// Told the share done, from 0 to 1, many times a second and on the training thread. False makes
// train() throw kCancelled.
using Progress = std::function<bool(double share)>;

// The same arguments give the same style, bit for bit. A first pose that stands far apart from the
// rest of its sequence, as a calibration T-pose does, is left out. Throws for too few different
// poses, and past a limit.
Style train(const Skeleton& skeleton, const std::vector<Sequence>& sequences,
            const TrainingOptions& options = {}, const Progress& progress = {});

// A style made ready for one skeleton. Immutable, so threads share it.
class Prior;

// Takes some milliseconds, so keep the result for as long as the skeleton lasts. Joints are matched
// by name and kind; those that the skeleton no longer has are left out. Throws kFailedPrecondition
// if none is left, and kDataLoss if the style's numbers do not fit together.
std::shared_ptr<const Prior> make_prior(const Skeleton& skeleton, const Style& style);

}  // namespace rigcast::style
