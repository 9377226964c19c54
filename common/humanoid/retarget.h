#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/humanoid/body/body.h"
#include "common/ik/solve.h"

// Moving one body as another moves. The target's floor is at height 0, and it faces its own way.
namespace rigcast::humanoid {

// No one-axis joint turns faster, so that a limb which has to come round another way does not pop.
inline constexpr double kFastestRetargetedRadPerS = 15;

struct RetargetedClip {
  Motion motion;  // On the source's time axis.
  std::size_t frames = 0;
  std::vector<std::string> warnings;
};

// `clip` is one of the source's, with its data. Throws if the result would be too large.
RetargetedClip retarget_clip(const Body& source, const SkeletonClip& clip, const Body& target,
                             const ik::Cancelled& cancelled = {});

struct PoseRetargeting {
  std::optional<double> source_floor;  // A sole that is lower takes its place, as it does if unset.
  std::optional<double> time_step_s;   // Since the target had its pose.
};

struct RetargetedPose {
  std::vector<int> joints;  // Those of the target's body.
  double source_floor = 0;
  std::vector<std::string> warnings;
};

// Changes `target_pose`. Nothing is known of contacts here, so the lower foot keeps its height
// above the floor, and may slide where the bodies' proportions differ.
RetargetedPose retarget_pose(const Body& source, std::span<const double> source_pose,
                             const Body& target, const PoseRetargeting& options, Pose& target_pose);

}  // namespace rigcast::humanoid
