#include "common/formats/mjcf/geoms/mass_properties.h"

#include <Eigen/Eigenvalues>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "common/formats/mjcf/geoms/hull.h"

namespace rigcast::formats::mjcf {
namespace {

using Triangle = Eigen::Matrix3d;  // A corner in each column.

std::vector<Triangle> placed_triangles(const Mesh& mesh, const Eigen::Affine3d& geom_from_mesh) {
  const bool mirrors = geom_from_mesh.linear().determinant() < 0;
  std::vector<Triangle> triangles;
  for (const Primitive& primitive : mesh.primitives) {
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
      Triangle& triangle = triangles.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        const Eigen::Vector3f vertex(&primitive.positions[3 * primitive.indices[first + corner]]);
        triangle.col(mirrors ? 2 - corner : corner) = geom_from_mesh * vertex.cast<double>().eval();
      }
    }
  }
  return triangles;
}

Mesh hull_of(const Mesh& mesh) {
  std::vector<float> positions;
  for (const Primitive& primitive : mesh.primitives) {
    positions.insert(positions.end(), primitive.positions.begin(), primitive.positions.end());
  }
  return {.primitives = {convex_hull(std::move(positions))}};
}

// Sums over the tetrahedra from `apex` to each triangle, or for a shell over the triangles.
struct Moments {
  double measure = 0;
  Eigen::Vector3d first = Eigen::Vector3d::Zero();   // Of positions, from the apex.
  Eigen::Matrix3d second = Eigen::Matrix3d::Zero();  // Of their outer products.
};

Moments moments_about(const Eigen::Vector3d& apex, const std::vector<Triangle>& triangles,
                      MeshInertia inertia) {
  const bool is_shell = inertia == MeshInertia::kShell;
  Moments sum;
  for (const Triangle& triangle : triangles) {
    const Triangle corners = triangle.colwise() - apex;
    const Eigen::Vector3d a = corners.col(0);
    const Eigen::Vector3d normal = (corners.col(1) - a).cross(corners.col(2) - a);
    double measure = is_shell ? normal.norm() / 2 : normal.dot(a) / 6;
    // MuJoCo's default counts a hollow twice instead of taking it away.
    if (inertia == MeshInertia::kLegacy) measure = std::abs(measure);
    const Eigen::Vector3d total = corners.rowwise().sum();
    sum.measure += measure;
    sum.first += measure / (is_shell ? 3 : 4) * total;
    sum.second += measure / (is_shell ? 12 : 20) *
                  (corners * corners.transpose() + total * total.transpose());
  }
  return sum;
}

}  // namespace

MassProperties mass_properties(const Mesh& mesh, const Eigen::Affine3d& geom_from_mesh,
                               MeshInertia inertia) {
  constexpr double kLeastMeasure = 1e-30;
  const std::vector<Triangle> triangles = inertia == MeshInertia::kConvex
                                              ? placed_triangles(hull_of(mesh), geom_from_mesh)
                                              : placed_triangles(mesh, geom_from_mesh);
  const Moments surface = moments_about(Eigen::Vector3d::Zero(), triangles, MeshInertia::kShell);
  if (!(surface.measure > kLeastMeasure)) return {};
  const Eigen::Vector3d middle = surface.first / surface.measure;
  const Moments about_middle = moments_about(middle, triangles, inertia);
  if (!(about_middle.measure > kLeastMeasure)) return {};
  const Eigen::Vector3d center = middle + about_middle.first / about_middle.measure;
  const Moments about_center = moments_about(center, triangles, inertia);
  if (!(about_center.measure > kLeastMeasure)) return {};

  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> spread(about_center.second /
                                                              about_center.measure);
  Eigen::Matrix3d axes = spread.eigenvectors();
  if (axes.determinant() < 0) axes.col(0) *= -1;
  // Along a box of half-size h, the mean square of a coordinate is h^2 / 3.
  MassProperties properties{.measure = about_center.measure,
                            .inertia_box = (3 * spread.eigenvalues().cwiseMax(0)).cwiseSqrt()};
  properties.geom_from_principal.linear() = axes;
  properties.geom_from_principal.translation() = center;
  for (const Triangle& triangle : triangles) {
    const Triangle corners = axes.transpose() * (triangle.colwise() - center);
    for (int i = 0; i < 3; ++i) properties.principal_bounds.extend(corners.col(i));
  }
  return properties;
}

double primitive_measure(GeomType type, const Eigen::Vector3d& size, bool is_shell) {
  constexpr double kPi = std::numbers::pi;
  const double radius = size[0];
  const double disc = kPi * radius * radius;
  const double ball = is_shell ? 4 * disc : 4 * disc * radius / 3;
  const double tube = 2 * size[1] * (is_shell ? 2 * kPi * radius : disc);
  const Eigen::Array3d faces(size[0] * size[1], size[1] * size[2], size[2] * size[0]);
  // An ellipsoid's area has no closed form. This is the exponent of Thomsen's approximation.
  constexpr double kPower = 1.6075;
  switch (type) {
    case GeomType::kSphere:
      return ball;
    case GeomType::kCapsule:
      return tube + ball;
    case GeomType::kCylinder:
      return tube + (is_shell ? 2 * disc : 0);
    case GeomType::kEllipsoid:
      return 4 * kPi *
             (is_shell ? std::pow(faces.pow(kPower).mean(), 1 / kPower) : size.prod() / 3);
    case GeomType::kBox:
      return 8 * (is_shell ? faces.sum() : size.prod());
    default:
      return 0;
  }
}

}  // namespace rigcast::formats::mjcf
