#include "common/ik/constraints/loop_rows.h"

namespace rigcast::ik {

Goal loop_rows(const SkeletonLoop& loop) {
  const Loop& given = *loop.source;
  PoseGoal rows{.position = given.other_from_joint.translation(),
                .point_in_node = given.node_from_joint.translation()};
  if (given.holds_rotation) {
    const Eigen::Matrix3d other_from_node =
        given.other_from_joint.linear() * given.node_from_joint.linear().transpose();
    rows.rotation = Eigen::Quaterniond(other_from_node).normalized();
  }
  return {.node = loop.node, .kind = rows, .reference = loop.other_node};
}

}  // namespace rigcast::ik
