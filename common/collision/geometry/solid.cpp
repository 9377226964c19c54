#include "common/collision/geometry/solid.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <variant>

namespace rigcast::collision {
namespace {

// Bounds are grown by this share of their size and place, to cover the rounding of FK.
constexpr double kBoundsPaddingShare = 1e-10;

double padding_of(const Solid& solid) {
  return kBoundsPaddingShare * (solid.radius + solid.centre.norm());
}

// A standard shape, and what scales it to a geometry's sizes.
struct Standard {
  Convex::Kind kind = Convex::Kind::kBox;
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
  double radius = 0;  // Of a sphere around the geometry.
  double half_length = 0;
};

struct StandardOf {
  using Kind = Convex::Kind;
  const SolidMesh* mesh = nullptr;

  static Standard round(Kind kind, double radius, double length) {
    return {kind, {radius, radius, length / 2}, std::hypot(radius, length / 2)};
  }
  Standard operator()(const Box& box) const {
    return {Kind::kBox, box.size / 2, box.size.norm() / 2};
  }
  Standard operator()(const Sphere& sphere) const { return (*this)(Capsule{sphere.radius, 0}); }
  Standard operator()(const Ellipsoid& ellipsoid) const {
    return {Kind::kCapsule, ellipsoid.radii, ellipsoid.radii.maxCoeff()};
  }
  Standard operator()(const Cylinder& given) const {
    return round(Kind::kCylinder, given.radius, given.length);
  }
  Standard operator()(const Cone& given) const {
    return round(Kind::kCone, given.radius, given.length);
  }
  Standard operator()(const Capsule& given) const {
    return {Kind::kCapsule, Eigen::Vector3d::Constant(given.radius),
            given.radius + given.length / 2, given.length / (2 * given.radius)};
  }
  Standard operator()(const Plane& /*plane*/) const { return {Kind::kHalfSpace}; }
  Standard operator()(const Rectangle& given) const {
    return (*this)(Box{{given.size.x(), given.size.y(), 0}});
  }
  Standard operator()(const Circle& given) const { return round(Kind::kCylinder, given.radius, 0); }
  Standard operator()(const MeshShape& /*shape*/) const {
    return {.kind = Kind::kHull, .radius = mesh->radius()};
  }
};

bool has_area(const Eigen::Matrix3d& axes) {
  const auto spans = [&](int a, int b) {
    return axes.col(a).cross(axes.col(b)).norm() > 1e-12 * axes.col(a).norm() * axes.col(b).norm();
  };
  return spans(0, 1) || spans(1, 2) || spans(2, 0);
}

// A capsule that is not squashed is a segment with rounding.
void round_off(Convex& convex) {
  if (convex.kind != Convex::Kind::kCapsule) return;
  const Eigen::Matrix3d gram = convex.frame.linear().transpose() * convex.frame.linear();
  const double radius_squared = gram(0, 0);
  if (!(gram - radius_squared * Eigen::Matrix3d::Identity()).isZero(1e-12 * radius_squared)) return;
  convex.kind = Convex::Kind::kSegment;
  convex.rounding = std::sqrt(radius_squared);
}

Eigen::AlignedBox3d extent_along(const Solid& solid, const Eigen::Matrix3d& box_from_frame) {
  Convex enclosure = solid.convex;
  if (solid.mesh != nullptr) {
    enclosure.kind = Convex::Kind::kBox;
    enclosure.frame.translate(solid.mesh->box().center()).scale(solid.mesh->box().sizes() / 2);
  }
  const double padding = enclosure.rounding + padding_of(solid);
  Eigen::AlignedBox3d extent;
  for (int axis = 0; axis < 3; ++axis) {
    const Eigen::Vector3d along = box_from_frame.row(axis);
    extent.min()[axis] = enclosure.support(-along).dot(along) - padding;
    extent.max()[axis] = enclosure.support(along).dot(along) + padding;
  }
  return extent;
}

Eigen::AlignedBox3d boundless_box() {
  return {Eigen::Vector3d::Constant(-kBoundless), Eigen::Vector3d::Constant(kBoundless)};
}

}  // namespace

Range stretch_of(const Eigen::Matrix3d& linear) {
  const Eigen::Matrix3d gram = linear.transpose() * linear;
  const double mean = gram.trace() / 3;
  // No eigenvalue lies further from the mean than this. Most maps are rotations, and end here.
  const double spread = (gram - mean * Eigen::Matrix3d::Identity()).norm();
  if (spread <= 1e-6 * mean) return {std::sqrt(mean - spread), std::sqrt(mean + spread)};
  const Eigen::Vector3d squares =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(gram, Eigen::EigenvaluesOnly).eigenvalues();
  const double error = 1e-14 * squares[2];
  return {std::sqrt(std::max(squares[0] - error, 0.0)), std::sqrt(squares[2] + error)};
}

std::optional<Solid> make_solid(const Geometry& geometry, const SolidMesh* mesh,
                                const Eigen::Affine3d& frame) {
  if (mesh != nullptr && mesh->box().isEmpty()) return std::nullopt;
  const Standard standard = std::visit(StandardOf{mesh}, geometry);
  Solid solid{
      .convex = {standard.kind, frame * Eigen::Scaling(standard.scale), standard.half_length},
      .mesh = mesh,
      .centre = mesh != nullptr ? frame * mesh->box().center() : frame.translation(),
      .radius = standard.radius * stretch_of(frame.linear()).upper};
  Eigen::Matrix3d axes = solid.convex.frame.linear();
  if (mesh != nullptr) axes *= mesh->box().sizes().asDiagonal();
  if (standard.kind == Convex::Kind::kHalfSpace) {
    axes.col(2).setZero();
    solid.radius = kBoundless;
  }
  if (!has_area(axes)) return std::nullopt;
  solid.radius += padding_of(solid);
  return solid;
}

Solid transformed(const Solid& solid, const Eigen::Affine3d& transform, double stretch) {
  Solid moved{solid.convex, solid.mesh, transform * solid.centre, stretch * solid.radius};
  moved.convex.frame.matrix().noalias() = transform.matrix() * solid.convex.frame.matrix();
  if (moved.convex.kind == Convex::Kind::kSegment) {
    moved.convex.kind = Convex::Kind::kCapsule;
    moved.convex.rounding = 0;
  }
  round_off(moved.convex);
  return moved;
}

OrientedBox oriented_box_around(const Solid& solid) {
  OrientedBox box;
  if (solid.convex.kind == Convex::Kind::kHalfSpace) {
    const Eigen::Vector3d normal = outward_normal(solid.convex);
    box.box_from_frame.row(0) = normal.unitOrthogonal();
    box.box_from_frame.row(1) = normal.cross(normal.unitOrthogonal());
    box.box_from_frame.row(2) = normal;
    box.extent = boundless_box();
    box.extent.max().z() =
        normal.dot(solid.centre) + kBoundsPaddingShare * (1 + solid.centre.norm());
    return box;
  }
  const auto axes = solid.convex.frame.linear();
  const Eigen::Vector3d x = axes.col(0).normalized();
  const Eigen::Vector3d z = x.cross(axes.col(1)).normalized();
  if (!z.isZero(0) && std::abs(x.dot(z)) < 1e-14) {
    box.box_from_frame << x.transpose(), z.cross(x).transpose(), z.transpose();
  }
  box.extent = extent_along(solid, box.box_from_frame);
  return box;
}

Eigen::AlignedBox3d aligned_box_around(const Solid& solid) {
  if (solid.convex.kind == Convex::Kind::kHalfSpace) return boundless_box();
  return extent_along(solid, Eigen::Matrix3d::Identity());
}

}  // namespace rigcast::collision
