#include "common/mesh/examples/gather.h"

#include <gtest/gtest.h>

#include "tests/support/errors.h"

namespace rigcast::mesh_ik {
namespace {

Mesh two_primitives() {
  const Primitive triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
  return {.primitives = {triangle, triangle}};
}

// The mesh, with a collision copy, on a slider that a clip moves from 0 to 4 along x.
Skeleton sliding_mesh() {
  const Shape shape{.geometry =
                        MeshShape{.asset = {.data = std::make_shared<Mesh>(two_primitives())},
                                  .materials = {"", ""}}};
  Shape hidden = shape;
  hidden.collision = true;
  const Track track{.joint = "slide", .times_s = {1, 3}, .values = {0, 4}};
  Rig rig;
  rig.graph.nodes = {
      {.name = "slide",
       .parent_from_joint = Eigen::Affine3d(Eigen::Translation3d(0, 7, 0)),
       .joint = Joint{.kind = JointKind::kPrismatic, .axis = Eigen::Vector3d::UnitX()},
       .shapes = {hidden, shape}}};
  rig.graph.clips = {
      {.name = "out", .motion = {.data = std::make_shared<Motion>(Motion{.tracks = {track}})}}};
  return compile(std::move(rig));
}

TEST(MeshGathering, ClipPosesBecomeExamplesOfTheVisibleMeshesInTheWorld) {
  const Skeleton skeleton = sliding_mesh();
  const Examples examples =
      examples_from_poses(skeleton, poses_through(skeleton, skeleton.clips[0], 4));
  ASSERT_EQ(examples.rest.cols(), 6);
  EXPECT_EQ(examples.triangles.col(1), Eigen::Vector3i(3, 4, 5));
  EXPECT_EQ(examples.rest.col(4), Eigen::Vector3d(1, 7, 0));
  ASSERT_EQ(examples.shapes.size(), 4);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(examples.shapes[i].col(4), Eigen::Vector3d(1 + i, 7, 0));
}

TEST(MeshGathering, RefusesWhatGivesNoExamples) {
  const Skeleton skeleton = sliding_mesh();
  EXPECT_REFUSED(poses_through(skeleton, skeleton.clips[0], 0), "1 to 64 examples");
  Rig bare;
  bare.graph.nodes = {{.name = "alone"}};
  EXPECT_REFUSED(examples_from_poses(compile(bare), {}), "no visible mesh");
}

}  // namespace
}  // namespace rigcast::mesh_ik
