#include <gmock/gmock.h>

#include <numbers>
#include <utility>
#include <vector>

#include "common/surfaces/normals.h"
#include "common/surfaces/tessellate.h"
#include "tests/support/random_rig.h"
#include "viewer/scene/surface_library.h"

namespace rigcast::viewer {
namespace {

Eigen::Vector3d triple(const std::vector<float>& values, std::size_t vertex) {
  return Eigen::Vector3f::Map(&values[3 * vertex]).cast<double>();
}

// Positive only if the triangles close and face outward.
double signed_volume(const Primitive& mesh) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](int k) -> Eigen::Vector3d {
      return triple(mesh.positions, mesh.indices[i + k]) + Eigen::Vector3d(1, 2, 3);
    };
    sum += corner(0).dot(corner(1).cross(corner(2))) / 6;
  }
  return sum;
}

void expect_normals_follow_faces(const Primitive& mesh) {
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](int k) { return triple(mesh.positions, mesh.indices[i + k]); };
    const Eigen::Vector3d face = (corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized();
    for (int k = 0; k < 3; ++k)
      ASSERT_GT(face.dot(triple(mesh.normals, mesh.indices[i + k])), 0.99);
  }
}

// As in an STL file: no normals, and no vertex shared.
Primitive soup_of(const Primitive& mesh) {
  Primitive soup;
  for (const std::uint32_t vertex : mesh.indices) {
    for (int k = 0; k < 3; ++k) soup.positions.push_back(mesh.positions[3 * vertex + k]);
    soup.indices.push_back(soup.indices.size());
  }
  return soup;
}

TEST(Tessellate, EveryShapeHasItsVolumeBoundsAndNormals) {
  constexpr double kPi = std::numbers::pi;
  const std::vector<std::pair<Geometry, double>> volumes{
      {Box{{1, 2, 3}}, 6},        {Sphere{2}, 32 * kPi / 3}, {Ellipsoid{{1, 2, 3}}, 8 * kPi},
      {Cylinder{2, 3}, 12 * kPi}, {Cone{2, 3}, 4 * kPi},     {Capsule{1, 2}, 10 * kPi / 3}};
  SurfaceLibrary library;
  for (const auto& [geometry, volume] : volumes) {
    SCOPED_TRACE(geometry.index());
    const ScaledSurface made = library.surfaces(geometry, 1).at(0);
    const Primitive& mesh = *made.surface->triangles;
    validate(Mesh{{mesh}});
    EXPECT_NEAR(signed_volume(mesh) * made.scale.prod(), volume, 0.01 * volume);
    EXPECT_TRUE(
        made.surface->bounds.max().cwiseProduct(made.scale).isApprox(bounds(geometry).max(), 1e-6));
    expect_normals_follow_faces(mesh);
  }
}

TEST(Tessellate, FlatShapesFaceUp) {
  SurfaceLibrary library;
  for (const Geometry& geometry : std::vector<Geometry>{Plane{}, Rectangle{}, Circle{}}) {
    const SurfacePtr surface = library.surfaces(geometry, 1).at(0).surface;
    EXPECT_EQ(triple(surface->triangles->normals, 0), Eigen::Vector3d::UnitZ());
    expect_normals_follow_faces(*surface->triangles);
  }
}

TEST(SmoothNormals, ACylinderIsRoundButKeepsItsRims) {
  const Primitive exact = unit_cylinder(24);
  const Primitive smoothed = with_smooth_normals(soup_of(exact));
  ASSERT_EQ(smoothed.indices.size(), exact.indices.size());
  for (std::size_t i = 0; i < exact.indices.size(); ++i) {
    EXPECT_TRUE(triple(smoothed.normals, smoothed.indices[i])
                    .isApprox(triple(exact.normals, exact.indices[i]), 1e-5));
  }
}

TEST(SmoothNormals, AVertexOnACreaseIsSplitWithItsAttributes) {
  const Primitive fold{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
                       .indices = {0, 1, 2, 1, 0, 3, 0, 0, 1},  // The last has no area.
                       .influences = 1,
                       .skin_joints = {10, 11, 12, 13},
                       .skin_weights = {1, 1, 1, 1}};
  const Primitive smoothed = with_smooth_normals(fold);
  validate(Mesh{{smoothed}});
  for (std::size_t i = 0; i < 6; ++i) {
    EXPECT_EQ(triple(smoothed.normals, smoothed.indices[i]), Eigen::Vector3d::Unit(i < 3 ? 2 : 1));
    EXPECT_EQ(smoothed.skin_joints[smoothed.indices[i]], 10 + fold.indices[i]);
  }
}

TEST(NormalMatrix, IsTheInverseTransposeUpToAPositiveFactor) {
  test::Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    Eigen::Matrix3d linear;
    for (double& entry : linear.reshaped()) entry = test::uniform(random, -2, 2);
    EXPECT_TRUE(
        normal_matrix(linear).normalized().isApprox(linear.inverse().transpose().normalized()));
  }
}

TEST(NormalMatrix, AFlattenedShapeKeepsItsFace) {
  const Eigen::Matrix3d flatten = Eigen::Vector3d(2, 3, 0).asDiagonal();
  EXPECT_EQ(normal_matrix(flatten) * Eigen::Vector3d::UnitZ(), Eigen::Vector3d::UnitZ());
  EXPECT_TRUE(normal_matrix(Eigen::Matrix3d::Zero()).isZero());
}

}  // namespace
}  // namespace rigcast::viewer
