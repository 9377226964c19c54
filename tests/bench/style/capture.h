#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/ik/problem.h"
#include "common/ik/style/style.h"

namespace rigcast::bench {

// A CMU clip, frame by frame, without frame 0, which in most is a T-pose.
struct Capture {
  explicit Capture(const std::filesystem::path& file);

  // Positions of the head, hands and feet, as they are in a pose.
  [[nodiscard]] ik::Problem limb_goals(const Pose& truth) const;
  // Those, and the pose of the hips.
  [[nodiscard]] ik::Problem all_goals(const Pose& truth) const;
  // `pose`, with the hips where `truth` has them.
  [[nodiscard]] Pose with_hips_of(const Pose& truth, Pose pose) const;
  // The mean distance between the shoulders, elbows, hip joints, knees and toes of two poses.
  [[nodiscard]] double error(const Pose& truth, const Pose& pose) const;

  Skeleton skeleton;
  style::Sequence frames;
  int hips = 0;  // The joint.
  std::vector<int> goal_nodes;
  std::vector<int> judged_nodes;
};

}  // namespace rigcast::bench
