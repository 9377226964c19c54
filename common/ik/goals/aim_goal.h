#pragma once

#include <tuple>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// The ray from `point_in_node` along `axis_in_node` passes through `target`.
struct AimGoal {
  Eigen::Vector3d target = Eigen::Vector3d::Zero();
  Eigen::Vector3d axis_in_node = Eigen::Vector3d::UnitZ();
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  double slack_rad = 0;

  static constexpr GoalSubject kSubject = GoalSubject::kNode;
  [[nodiscard]] GoalBlocks blocks() const { return {.angle = true}; }
  GoalTargets targets() { return {.vector = &target}; }
  GoalSlack slack_widths() { return {.angle_rad = {&slack_rad, 1}}; }
  [[nodiscard]] auto cache_key() const { return std::tuple(); }
  [[nodiscard]] GoalNodes nodes(const Skeleton& skeleton, int node) const;
  [[nodiscard]] GoalReach reach() const;
  void check(const Skeleton& skeleton, int node) const;
  Residuals residuals(int node, GoalContext& context) const;
};

}  // namespace rigcast::ik
