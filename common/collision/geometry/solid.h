#pragma once

#include <optional>

#include "common/collision/geometry/convex.h"
#include "common/collision/geometry/mesh_tree.h"
#include "common/model/joint.h"
#include "common/model/shape.h"

namespace rigcast::collision {

// Stands for the size of a half-space. Products of it stay finite.
inline constexpr double kBoundless = 1e30;

// A shape of any kind, placed in some frame, with a sphere around it.
struct Solid {
  Convex convex;  // For a mesh, only its frame counts.
  const SolidMesh* mesh = nullptr;
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  double radius = 0;
};

// `mesh` is the shape's, if it is one. Nothing for a shape that is no more than a point or a line.
std::optional<Solid> make_solid(const Geometry& geometry, const SolidMesh* mesh,
                                const Eigen::Affine3d& frame);

// `stretch` is at least the most by which the transform lengthens anything.
Solid transformed(const Solid& solid, const Eigen::Affine3d& transform, double stretch);

// The least and the most by which a linear map lengthens any vector.
Range stretch_of(const Eigen::Matrix3d& linear);

// A box with axes of its own, which fits a table or a wall far better than a sphere does.
struct OrientedBox {
  Eigen::Matrix3d box_from_frame = Eigen::Matrix3d::Identity();  // A rotation.
  Eigen::AlignedBox3d extent;

  [[nodiscard]] Eigen::Vector3d offset_of(const Eigen::Vector3d& point) const {
    const Eigen::Vector3d in_box = box_from_frame * point;
    return in_box - in_box.cwiseMax(extent.min()).cwiseMin(extent.max());
  }
};

OrientedBox oriented_box_around(const Solid& solid);
Eigen::AlignedBox3d aligned_box_around(const Solid& solid);

}  // namespace rigcast::collision
