#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// The columns of a Jacobian that belong to the joints between two nodes; all others are zero.
struct Jacobian {
  std::vector<int> joints;  // Independent joints, in skeleton order, each with `dofs` columns.
  // Linear velocity of the point, then angular velocity of the node's nearest_rotation(), both in
  // the reference's coordinates, for each entry of a step (see joint_motion.h).
  Eigen::Matrix<double, 6, Eigen::Dynamic> columns;
};

// Exact under any scale, shear or mirror. `reference` -1 is the world.
Jacobian jacobian(const Skeleton& skeleton, std::span<const double> pose, int node,
                  const Eigen::Vector3d& point_in_node, int reference = -1);

}  // namespace rigcast
