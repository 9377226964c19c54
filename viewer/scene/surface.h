#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <vector>

#include "common/model/mesh.h"

namespace rigcast::viewer {

// Triangles with normals, ready to draw. Immutable: the renderer uploads each one once and keeps it
// for as long as anything else does.
struct Surface {
  std::shared_ptr<const Primitive> triangles;
  Eigen::AlignedBox3d bounds;  // Empty for a plane, which is never framed or culled.
  std::vector<Eigen::AlignedBox3d> joint_bounds;  // Of the vertices that each skin joint moves.
  std::vector<Eigen::AlignedBox3d> morph_bounds;  // Of each morph target's offsets.
};

using SurfacePtr = std::shared_ptr<const Surface>;

// Measures the triangles, and gives them normals if they have none.
SurfacePtr make_surface(std::shared_ptr<const Primitive> triangles);
SurfacePtr make_surface(Primitive triangles);

}  // namespace rigcast::viewer
