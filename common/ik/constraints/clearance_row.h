#pragma once

#include <Eigen/Geometry>

#include "common/ik/goals/kind.h"

namespace rigcast::ik {

// An inequality constraint: a point of one node stays above a plane of another.
//   g = normal . (other_from_node * point) - offset >= 0
// Three such rows make a block. They come before every priority, like the rows of loops.
struct ClearanceRow {
  int node = 0;
  int other_node = -1;  // -1 is the world.
  Eigen::Vector3d point_in_node;
  Eigen::Vector3d normal_in_other;  // Scaled so that g is a length in the world.
  double offset = 0;
  double tolerance = 0;  // How far below 0 is good enough.

  [[nodiscard]] double value(const Eigen::Affine3d& world_from_node,
                             const Eigen::Affine3d& world_from_other) const;

  // The same, and tells the context how it changes, as one row of its first block.
  double measure(int row, GoalContext& context) const;
};

}  // namespace rigcast::ik
