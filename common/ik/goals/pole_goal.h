#pragma once

#include <tuple>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// The node, an elbow or knee, bends away from the line between its limb's ends toward `target`.
struct PoleGoal {
  Eigen::Vector3d target = Eigen::Vector3d::Zero();
  int upper_node = -1;  // The shoulder. -1 leaves it to limb_ends().
  int lower_node = -1;  // The wrist, likewise.
  double slack_rad = 0;

  static constexpr GoalSubject kSubject = GoalSubject::kNode;
  [[nodiscard]] GoalBlocks blocks() const { return {.distance = true}; }
  GoalTargets targets() { return {.vector = &target}; }
  GoalSlack slack_widths() { return {.angle_rad = {&slack_rad, 1}}; }
  [[nodiscard]] auto cache_key() const { return std::tuple(upper_node, lower_node); }
  [[nodiscard]] GoalNodes nodes(const Skeleton& skeleton, int node) const;
  [[nodiscard]] GoalReach reach() const;
  void check(const Skeleton& skeleton, int node) const;
  Residuals residuals(int node, GoalContext& context) const;
};

}  // namespace rigcast::ik
