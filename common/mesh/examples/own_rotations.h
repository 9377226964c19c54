#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "common/mesh/examples/elements.h"

namespace rigcast::mesh_ik {

// How an element turns from the rest shape to an example. A tie has no rotation of its own, nor has
// a triangle that is degenerate in either shape.
using OwnRotation = std::optional<Eigen::Quaterniond>;

// For each element, the rotation of its gradient's polar decomposition, with the normal as its
// third column. It means nothing where the element is degenerate.
std::vector<Eigen::Matrix3d> polar_frames(const std::vector<Element>& elements,
                                          const Vertices& points);

// Fills `own`, which has one for each element.
void find_own_rotations(const std::vector<Element>& elements,
                        const std::vector<Eigen::Matrix3d>& rest_frames, const Vertices& example,
                        std::vector<OwnRotation>& own);

}  // namespace rigcast::mesh_ik
