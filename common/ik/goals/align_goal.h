#pragma once

#include <tuple>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// `axis_in_node` points along `direction`; the spin about it is free.
struct AlignGoal {
  Eigen::Vector3d direction = Eigen::Vector3d::UnitZ();
  Eigen::Vector3d axis_in_node = Eigen::Vector3d::UnitZ();
  double slack_rad = 0;

  static constexpr GoalSubject kSubject = GoalSubject::kNode;
  [[nodiscard]] GoalBlocks blocks() const { return {.angle = true}; }
  GoalTargets targets() { return {.vector = &direction, .vector_is_direction = true}; }
  GoalSlack slack_widths() { return {.angle_rad = {&slack_rad, 1}}; }
  [[nodiscard]] auto cache_key() const { return std::tuple(); }
  [[nodiscard]] GoalNodes nodes(const Skeleton& skeleton, int node) const;
  [[nodiscard]] GoalReach reach() const;
  void check(const Skeleton& skeleton, int node) const;
  Residuals residuals(int node, GoalContext& context) const;
};

}  // namespace rigcast::ik
