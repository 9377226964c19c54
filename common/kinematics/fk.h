#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast {

Eigen::Affine3d parent_from_node(const Skeleton& skeleton, std::span<const double> pose, int node);

// Fills `world_from_node` for every node. Allocates only if the vector has to grow.
void forward_kinematics(const Skeleton& skeleton, std::span<const double> pose,
                        std::vector<Eigen::Affine3d>& world_from_node);

// One node alone, in time proportional to its depth. Node -1 is the world.
Eigen::Affine3d world_from_node(const Skeleton& skeleton, std::span<const double> pose, int node);

// The inverse of a node's world transform. Throws, naming the node, if its scale leaves it none.
Eigen::Affine3d node_from_world(const Skeleton& skeleton, int node,
                                const Eigen::Affine3d& world_from_node);

}  // namespace rigcast
