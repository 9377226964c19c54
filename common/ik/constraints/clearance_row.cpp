#include "common/ik/constraints/clearance_row.h"

#include "common/ik/goals/context.h"

namespace rigcast::ik {

double ClearanceRow::value(const Eigen::Affine3d& world_from_node,
                           const Eigen::Affine3d& world_from_other) const {
  return normal_in_other.dot(world_from_other.inverse() * (world_from_node * point_in_node)) -
         offset;
}

// It changes with the point's velocity, less that of the other node at the same place.
double ClearanceRow::measure(int row, GoalContext& context) const {
  const NodeFrame own = context.frame_of(node);
  const NodeFrame other = context.frame_of(other_node);
  const Eigen::Vector3d point = own.reference_from_node * point_in_node;
  Eigen::Matrix3d gain = Eigen::Matrix3d::Zero();
  gain.row(row) = normal_in_other.transpose() * other.reference_from_node.linear().inverse();
  context.add({.link = own.link, .at = point, .gain = gain});
  context.add({.link = other.link, .at = point, .gain = -gain});
  return value(own.reference_from_node, other.reference_from_node);
}

}  // namespace rigcast::ik
