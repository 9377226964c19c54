#include <cmath>
#include <numbers>
#include <vector>

#include "common/surfaces/tessellate.h"
#include "tests/unit/viewer/render/fixture.h"

namespace rigcast::viewer {
namespace {

using Transforms = RenderFixture;
using Deforming = RenderFixture;

Rgb normal_color(const Eigen::Vector3d& normal) {
  return 127.5 * (normal.normalized() + Eigen::Vector3d::Ones());
}

Eigen::Affine3d scaled(double x, double y, double z) {
  return Eigen::Affine3d(Eigen::Scaling(x, y, z));
}

// A square whose normal is (1, 0, 1), as one shape.
Shape ramp() {
  return {Rectangle{{2, 2}},
          Eigen::Affine3d(Eigen::AngleAxisd(std::numbers::pi / 4, Eigen::Vector3d::UnitY()))};
}

TEST_F(Transforms, NormalsStaySquareToTheSurfaceUnderNonUniformScale) {
  display.normals = true;
  shoot({.graph = {{{.name = "a", .parent_from_joint = scaled(3, 1, 1), .shapes = {ramp()}}}}});
  EXPECT_THAT(at(0, 0), is_color(normal_color({1.0 / 3, 0, 1}), 1.5));
}

TEST_F(Transforms, AMirroredShapeIsNotInsideOut) {
  display.normals = true;
  for (const bool cull : {false, true}) {
    shoot({.graph = {{{.name = "a",
                       .parent_from_joint = scaled(-2, 1, 1),
                       .shapes = {ramp()},
                       .material = "m"}}},
           .materials = {{.name = "m", .cull_back_faces = cull}}});
    EXPECT_THAT(at(0, 0), is_color(normal_color({-0.5, 0, 1}), 1.5)) << "culling: " << cull;
  }
}

TEST_F(Transforms, TheBackOfAFaceIsLitUnlessCulled) {
  display.normals = true;
  const Eigen::Affine3d flip(Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitX()));
  Rig rig{.graph = {{{.name = "a", .shapes = {{Rectangle{}, flip, "m"}}}}},
          .materials = {{.name = "m"}}};
  shoot(rig);
  EXPECT_THAT(at(0, 0), is_color(normal_color({0, 0, 1}), 1.5));
  rig.materials[0].cull_back_faces = true;
  shoot(rig);
  EXPECT_EQ(at(0, 0), at(2, 0));
}

TEST_F(Transforms, ASingularNodeIsDrawnFlatAndLeavesItsSiblingsUnharmed) {
  display.normals = true;
  Rig rig;
  rig.graph.nodes = {{.name = "root"},
                     {.name = "first", .parent = "root"},
                     {.name = "second",
                      .parent = "root",
                      .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0, -1.5, 0)),
                      .shapes = {{Sphere{}}}}};
  const auto lower_half = [&] {
    return std::vector(picture.rgba.begin() + 2 * kSide * kSide, picture.rgba.end());
  };
  rig.size = 4;
  shoot(rig);
  const auto alone = lower_half();
  EXPECT_THAT(at(0, -1.5), is_color(normal_color({0, 0, 1}), 4));

  rig.graph.nodes[1].shapes = {{Sphere{}}};
  for (const Eigen::Affine3d& singular : {scaled(0, 0, 0), scaled(1, 0, 0), scaled(1, 1, 0)}) {
    rig.graph.nodes[1].parent_from_joint = Eigen::Translation3d(0, 1.5, 0) * singular;
    shoot(rig);
    EXPECT_TRUE(lower_half() == alone);
  }
  EXPECT_THAT(at(0.5, 1.5), is_color(normal_color({0, 0, 1}), 1.5));
}

TEST_F(Transforms, ARigFarFromTheOriginIsAsSharpAsOneAtIt) {
  Rig rig{.graph = {{{.name = "a", .shapes = {{Sphere{}}}}}}};
  const Picture at_origin = shoot(rig);
  rig.graph.nodes[0].parent_from_joint = Eigen::Translation3d(1e9, 0, 0);
  camera.look_at({1e9, 0, 10}, {1e9, 0, 0});
  EXPECT_TRUE(shoot(rig) == at_origin);
}

// A unit square bound to the nodes "a" and "b" by these weights, in six influences.
Rig skinned_square(float on_a, const Eigen::Affine3d& world_from_a,
                   const Eigen::Affine3d& world_from_b) {
  Primitive square = unit_rectangle();
  square.influences = 6;
  for (std::size_t i = 0; i < square.vertex_count(); ++i) {
    square.skin_joints.insert(square.skin_joints.end(), {0, 0, 0, 0, 0, 1});
    square.skin_weights.insert(square.skin_weights.end(), {on_a, 0, 0, 0, 0, 1 - on_a});
  }
  const Eigen::Affine3d identity = Eigen::Affine3d::Identity();
  Rig rig{.materials = {paint("red", 1, 0, 0)}};
  rig.graph.skins = {{"skin", {"a", "b"}, {identity, identity}}};
  rig.graph.nodes = {{.name = "body",
                      .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(50, 0, 0)),
                      .shapes = {mesh_shape(square)},
                      .material = "red",
                      .skin = "skin"},
                     {.name = "a", .parent_from_joint = world_from_a},
                     {.name = "b", .parent_from_joint = world_from_b}};
  return rig;
}

TEST_F(Deforming, ASkinBlendsItsJointsAndIgnoresItsOwnNode) {
  shoot(skinned_square(0.25F, Eigen::Affine3d(Eigen::Translation3d(0, 4, 0)),
                       Eigen::Affine3d(Eigen::Translation3d(2, 0, 0))));
  for (const double side : {-1.0, 1.0}) {
    EXPECT_THAT(at(1.5 + 0.4 * side, 1 + 0.4 * side), has_hue(0));
    EXPECT_THAT(at(1.5 + 0.6 * side, 1), testing::Not(has_hue(0)));
    EXPECT_THAT(at(1.5, 1 + 0.6 * side), testing::Not(has_hue(0)));
  }
}

TEST_F(Deforming, SkinnedNormalsSurviveScaleAndMirrors) {
  display.normals = true;
  const Eigen::Affine3d joint = scaled(-3, 1, 1) * ramp().node_from_shape;
  shoot(skinned_square(0.5F, joint, joint));
  EXPECT_THAT(at(0, 0), is_color(normal_color({-1.0 / 3, 0, 1}), 1.5));
}

TEST_F(Deforming, MorphTargetsMoveVerticesAndNormalsByTheirWeights) {
  display.normals = true;
  Primitive square = unit_rectangle();
  const auto everywhere = [](float x, float y) {
    return std::vector<float>{x, y, 0, x, y, 0, x, y, 0, x, y, 0};
  };
  square.morph_targets = {
      {everywhere(9, 9)}, {everywhere(4, 0), everywhere(2, 0)}, {everywhere(0, 1)}};
  const Joint joint{.kind = JointKind::kCharacter,
                    .rest = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, /* weights */ 0, 0.5, -1}};
  shoot({.graph = {{{.name = "a", .joint = joint, .shapes = {mesh_shape(square)}}}}});
  EXPECT_THAT(at(2, -1), is_color(normal_color({1, 0, 1}), 1.5));
  EXPECT_EQ(at(0, 0), at(-2, 0));
}

}  // namespace
}  // namespace rigcast::viewer
