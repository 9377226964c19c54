#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"

namespace rigcast {

// The morph weights of a node's meshes. Empty unless the node has a character joint with weights.
std::span<const double> morph_weights(const Skeleton& skeleton, std::span<const double> pose,
                                      int node);

// world_from_mesh through each of the skin's nodes.
std::vector<Eigen::Affine3d> skin_matrices(const SkeletonSkin& skin,
                                           std::span<const Eigen::Affine3d> world_from_node);

// Where the vertices of one primitive of one of `node`'s shapes are in the world: morphed, then
// skinned if the node has a skin and the primitive has weights, else carried by the node.
// `vertices` picks a run of them; a negative width runs to the end.
std::vector<Eigen::Vector3d> world_vertices(const Skeleton& skeleton, std::span<const double> pose,
                                            std::span<const Eigen::Affine3d> world_from_node,
                                            int node, const Shape& shape,
                                            const Primitive& primitive, Slice vertices = {0, -1});

// The box around the nodes and their visible shapes, skinned ones as they are posed.
Eigen::AlignedBox3d world_bounds(const Skeleton& skeleton, std::span<const double> pose);

}  // namespace rigcast
