#pragma once

#include <Eigen/Geometry>
#include <span>

#include "common/model/mesh.h"

namespace rigcast::formats {

// A rigid copy of a primitive, in the shape that morph weights and a skin give it.
// `world_from_mesh` has a matrix for each of the skin's nodes, or is empty to leave the primitive
// unskinned.
Primitive posed_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                          std::span<const Eigen::Affine3d> world_from_mesh);

// Turns normals as `linear` turns a surface, also if it flattens or mirrors it. They need
// normalising.
Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear);

}  // namespace rigcast::formats
