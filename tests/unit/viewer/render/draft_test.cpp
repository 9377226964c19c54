#include "common/surfaces/tessellate.h"
#include "tests/unit/viewer/render/fixture.h"
#include "viewer/render/coarse_mesh.h"

namespace rigcast::viewer {
namespace {

Eigen::Vector3f vector_at(const std::vector<float>& values, std::uint32_t vertex) {
  return Eigen::Vector3f::Map(&values.at(3 * vertex));
}

TEST(CoarseMesh, HasFarFewerTrianglesAndStaysNearTheSurface) {
  const Primitive ball = capsule(1, 0, 64);
  const std::vector<std::uint32_t> coarse = coarse_indices(ball, 1.0 / 64, false);
  ASSERT_GT(coarse.size(), 0U);
  EXPECT_LT(coarse.size(), ball.indices.size() / 4);
  for (std::size_t i = 0; i < coarse.size(); i += 3) {
    Eigen::Vector3f sum = Eigen::Vector3f::Zero();
    for (int corner = 0; corner < 3; ++corner) sum += vector_at(ball.positions, coarse[i + corner]);
    EXPECT_GT(sum.norm() / 3, 0.85);
  }
}

TEST(CoarseMesh, KeepsCreasesSharp) {
  const Primitive cylinder = unit_cylinder(64);
  const std::vector<std::uint32_t> coarse = coarse_indices(cylinder, 1.0 / 64, false);
  EXPECT_LT(coarse.size(), cylinder.indices.size() / 2);
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    const auto corner = [&](int k) { return vector_at(cylinder.positions, coarse[i / 3 * 3 + k]); };
    const Eigen::Vector3f face = (corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized();
    EXPECT_GT(face.dot(vector_at(cylinder.normals, coarse[i])), 0.7);
  }
}

using Draft = RenderFixture;

TEST_F(Draft, ShowsTheSameShapeAndLeavesTheFullMeshAsItWas) {
  Rig rig{.materials = {paint("red", 1, 0, 0)}};
  rig.graph.nodes = {{.name = "ball", .shapes = {{Sphere{2}}}, .material = "red"}};
  const Picture full = shoot(rig);
  quality.mesh_error_pixels = 1;
  EXPECT_FALSE(shoot(rig) == full);
  EXPECT_THAT(at(1.8, 0), has_hue(0));
  EXPECT_THAT(at(2.1, 0), testing::Not(has_hue(0)));
  quality = kLowQuality;
  EXPECT_TRUE(shoot(rig) == full);
}

TEST_F(Draft, DrawsNoMorePixelsThanAllowed) {
  quality.most_pixels = kSide * kSide / 4;
  EXPECT_EQ(shoot({.graph = {{{.name = "a"}}}}).size, (PixelSize{kSide / 2, kSide / 2}));
}

}  // namespace
}  // namespace rigcast::viewer
