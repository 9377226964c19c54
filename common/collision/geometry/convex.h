#pragma once

#include <Eigen/Geometry>
#include <cmath>

#include "common/collision/contact.h"
#include "common/collision/geometry/hull.h"

namespace rigcast::collision {

// A convex set: a standard shape under any affine transform, which holds its sizes too. Queries
// know it only by its support, so scale, shear and mirrors are all exact.
struct Convex {
  enum class Kind {
    kBox,        // From -1 to 1 on each axis.
    kCylinder,   // Of radius 1, from z = -1 to 1.
    kCone,       // Likewise, with its tip at z = 1.
    kCapsule,    // Of radius 1, about the z axis between -half_length and half_length.
    kSegment,    // Just that part of the axis.
    kTriangle,   // Its corners are the three unit vectors.
    kHull,       // That of `hull`.
    kHalfSpace,  // All below z = 0. It has no support, so queries treat it apart.
  };

  Kind kind = Kind::kBox;
  Eigen::Affine3d frame = Eigen::Affine3d::Identity();
  double half_length = 0;
  // A ball of this radius is added all round, after the transform. Sparing GJK the ball makes it
  // end in a step or two.
  double rounding = 0;
  const Hull* hull = nullptr;

  // A point that lies furthest in a direction of any length, leaving `rounding` out.
  [[nodiscard, gnu::always_inline]] Eigen::Vector3d support(
      const Eigen::Vector3d& direction) const {
    const Eigen::Matrix4d& columns = frame.matrix();
    const Eigen::Vector3d own = own_support(frame.linear().transpose() * direction);
    // Whole columns of four vectorise, which Eigen's own product with a point does not.
    return (columns.col(0) * own.x() + columns.col(1) * own.y() + columns.col(2) * own.z() +
            columns.col(3))
        .head<3>();
  }

 private:
  [[nodiscard]] Eigen::Vector3d own_support(const Eigen::Vector3d& d) const {
    const double up = std::copysign(1.0, d.z());
    switch (kind) {
      case Kind::kHull:
        return hull->support(d);
      case Kind::kBox:
        return {std::copysign(1.0, d.x()), std::copysign(1.0, d.y()), up};
      case Kind::kCylinder:
      case Kind::kCone: {
        const double outward = d.head<2>().norm();
        if (kind == Kind::kCone && 2 * d.z() > outward) return Eigen::Vector3d::UnitZ();
        const double to_rim = outward > 0 ? 1 / outward : 0;
        return {d.x() * to_rim, d.y() * to_rim, kind == Kind::kCone ? -1 : up};
      }
      case Kind::kCapsule:
        return d.normalized() + Eigen::Vector3d(0, 0, up * half_length);
      case Kind::kTriangle:
        return Eigen::Vector3d::Unit(d.x() >= d.y() ? (d.x() >= d.z() ? 0 : 2)
                                                    : (d.y() >= d.z() ? 1 : 2));
      case Kind::kSegment:
      case Kind::kHalfSpace:
        break;
    }
    return {0, 0, up * half_length};
  }
};

// Of a half-space: a unit vector that points out of it.
inline Eigen::Vector3d outward_normal(const Convex& half_space) {
  const auto axes = half_space.frame.linear();
  const Eigen::Vector3d normal = axes.col(0).cross(axes.col(1)).normalized();
  return normal.dot(axes.col(2)) < 0 ? Eigen::Vector3d(-normal) : normal;
}

}  // namespace rigcast::collision
