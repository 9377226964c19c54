#pragma once

#include <tuple>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// The centre of mass of the node's subtree, or of the whole rig if the node is -1.
struct CenterOfMassGoal {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  Eigen::Vector3d slack = Eigen::Vector3d::Zero();  // Along the reference's axes.

  static constexpr GoalSubject kSubject = GoalSubject::kMasses;
  [[nodiscard]] GoalBlocks blocks() const { return {.distance = true}; }
  GoalTargets targets() { return {.vector = &position}; }
  GoalSlack slack_widths() { return {.distance = {slack.data(), 3}}; }
  [[nodiscard]] auto cache_key() const { return std::tuple(); }
  [[nodiscard]] GoalNodes nodes(const Skeleton& skeleton, int node) const;
  [[nodiscard]] GoalReach reach() const;
  void check(const Skeleton& skeleton, int node) const;
  Residuals residuals(int node, GoalContext& context) const;
};

}  // namespace rigcast::ik
