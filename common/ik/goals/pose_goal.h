#pragma once

#include <tuple>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// Position, orientation or both.
struct PoseGoal {
  std::optional<Eigen::Vector3d> position;
  std::optional<Eigen::Quaterniond> rotation;
  Eigen::Vector3d point_in_node = Eigen::Vector3d::Zero();
  Eigen::Vector3d position_slack = Eigen::Vector3d::Zero();      // Along the reference's axes.
  Eigen::Vector3d rotation_slack_rad = Eigen::Vector3d::Zero();  // About the target's own axes.

  static constexpr GoalSubject kSubject = GoalSubject::kNode;
  [[nodiscard]] GoalBlocks blocks() const { return {position.has_value(), rotation.has_value()}; }
  GoalTargets targets() {
    return {position ? &*position : nullptr, rotation ? &*rotation : nullptr};
  }
  GoalSlack slack_widths() { return {{position_slack.data(), 3}, {rotation_slack_rad.data(), 3}}; }
  [[nodiscard]] auto cache_key() const {
    return std::tuple(position.has_value(), rotation.has_value(), point_in_node);
  }
  [[nodiscard]] GoalNodes nodes(const Skeleton& skeleton, int node) const;
  [[nodiscard]] GoalReach reach() const;
  void check(const Skeleton& skeleton, int node) const;
  Residuals residuals(int node, GoalContext& context) const;
};

}  // namespace rigcast::ik
