#pragma once

#include <Eigen/Core>

#include "common/model/mesh.h"

namespace rigcast {

// Turns normals as `linear` turns the surface, up to a positive factor. It is the cofactor matrix
// times the determinant's sign (+1 at zero): the inverse transpose where that exists, and still
// right for a shape that has been squashed flat.
Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear);

// Faces that meet at a greater angle keep a sharp edge.
inline constexpr double kCreaseAngleRad = 0.6;

// The same triangles with normals, smooth except at creases, where vertices are split. Vertices in
// one place count as one, so a soup of triangles (STL) is smoothed too.
Primitive with_smooth_normals(const Primitive& primitive);

}  // namespace rigcast
