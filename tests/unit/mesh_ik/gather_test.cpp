#include "mesh_examples/gather.h"

#include <gtest/gtest.h>

#include "support/errors.h"

namespace rigcast::mesh_ik {
namespace {

// Two triangles, of which the second has a morph target.
Mesh two_primitives() {
  const Primitive plain{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0}, .indices = {0, 1, 2}};
  Primitive morphing = plain;
  morphing.morph_targets = {{.positions = {0, 0, 0, 0, 0, 0, 0, 0, 2}}};
  return {.primitives = {plain, morphing}};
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

TEST(MeshGathering, MorphTargetsBecomeExamplesAcrossPrimitives) {
  const Examples examples = examples_from_morph_targets(two_primitives());
  EXPECT_EQ(examples.triangles.col(1), Eigen::Vector3i(3, 4, 5));
  ASSERT_EQ(examples.shapes.size(), 1);
  EXPECT_EQ(examples.shapes[0].leftCols(5), examples.rest.leftCols(5));
  EXPECT_EQ(examples.shapes[0].col(5), Eigen::Vector3d(0, 1, 2));
}

TEST(MeshGathering, ClipPosesBecomeExamplesOfTheVisibleMeshesInTheWorld) {
  const Skeleton skeleton = sliding_mesh();
  const Examples examples =
      examples_from_poses(skeleton, poses_through(skeleton, skeleton.clips[0], 4));
  ASSERT_EQ(examples.rest.cols(), 6);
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
