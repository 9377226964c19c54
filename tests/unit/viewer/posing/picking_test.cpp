#include "viewer/posing/picking.h"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <utility>

#include "tests/unit/viewer/posing/fixture.h"

namespace rigcast::viewer {
namespace {

std::string picked_from_above(PosingFixture& fixture, double x, double y) {
  const auto hit = pick(fixture.context().scene, Ray({x, y, 10}, {0, 0, -1}));
  return hit ? fixture.skeleton->nodes[hit->node].name : "";
}

TEST(Picking, TakesTheNearestSurfaceAndNotItsBox) {
  PosingFixture fixture(R"(
    nodes { name: "slab" shapes { box { size { x: 4 y: 4 z: 1 } } } }
    nodes { name: "ball" transform { translation { z: 3 } } shapes { sphere { radius: 1 } } })");
  EXPECT_EQ(picked_from_above(fixture, 0, 0), "ball");
  EXPECT_EQ(picked_from_above(fixture, 0.9, 0.9), "slab");
  EXPECT_EQ(picked_from_above(fixture, 2.1, 0), "");
  EXPECT_NEAR(pick(fixture.posed, Ray({1.5, 0, 10}, {0, 0, -1}))->point.z(), 0.5, 1e-6);
  EXPECT_FALSE(pick(fixture.posed, Ray({0, 0, 10}, {0, 0, 1})));
}

TEST(Picking, ABoneMeansTheNodeAtItsHead) {
  PosingFixture fixture(R"(
    nodes { name: "upper" joint { ball {} } }
    nodes { name: "lower" parent: "upper" transform { translation { x: 1 } } })");
  EXPECT_EQ(picked_from_above(fixture, 0.3, 0), "upper");
  EXPECT_EQ(picked_from_above(fixture, 1.002, 0), "lower");
}

TEST(Picking, FollowsASkinAndNamesItsHeaviestJoint) {
  Mesh mesh;
  mesh.primitives.push_back({.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0},
                             .indices = {0, 1, 2},
                             .influences = 1,
                             .skin_joints = {0, 1, 0},
                             .skin_weights = {1, 1, 1}});
  MeshShape shape;
  shape.asset.data = std::make_shared<const Mesh>(std::move(mesh));
  Rig rig;
  rig.graph.nodes = {
      {.name = "still"},
      {.name = "slider", .joint = Joint{.kind = JointKind::kPrismatic, .axis = {1, 0, 0}}},
      {.name = "body", .shapes = {Shape{.geometry = shape}}, .skin = "skin"}};
  rig.graph.skins = {
      {"skin", {"still", "slider"}, {Eigen::Affine3d::Identity(), Eigen::Affine3d::Identity()}}};
  PosingFixture fixture(std::move(rig));
  EXPECT_EQ(picked_from_above(fixture, 0.7, 0.1), "slider");
  EXPECT_EQ(picked_from_above(fixture, 2.5, 0.1), "");
  fixture.pose = {2};
  EXPECT_EQ(picked_from_above(fixture, 0.7, 0.1), "still");
  EXPECT_EQ(picked_from_above(fixture, 2.5, 0.1), "slider");

  const HitTriangle triangle = pick(fixture.posed, Ray({1.5, 0.2, 10}, {0, 0, -1}))->triangle;
  EXPECT_EQ(triangle.node, fixture.node("body"));
  EXPECT_EQ(triangle.index, 0U);
  EXPECT_TRUE(triangle.shares.isApprox(Eigen::Vector3d(0.3, 0.5, 0.2), 1e-6));
  EXPECT_EQ(triangle.surface->triangles->positions[3 * triangle.vertices[1]], 1);
}

}  // namespace
}  // namespace rigcast::viewer
