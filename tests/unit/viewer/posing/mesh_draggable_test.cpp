#include "viewer/posing/mesh_draggable.h"

#include <gmock/gmock.h>

#include "common/mesh/drape.h"
#include "common/wire/geometry.h"
#include "tests/unit/viewer/posing/fixture.h"
#include "viewer/posing/gesture.h"
#include "viewer/scene/draping.h"

namespace rigcast::viewer {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// A unit square in the plane z = 0, as two triangles with a seam between them. The file numbers its
// vertices backwards: 5 and 2 are both at (0, 0), 4 is at (1, 0), and 3 and 1 are both at (1, 1).
std::shared_ptr<const Mesh> seamed_square() {
  const std::vector<float> in_file{0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0};
  return std::make_shared<const Mesh>(
      Mesh{.primitives = {{.positions = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0},
                           .indices = {0, 1, 2, 3, 4, 5},
                           .file_vertices = {5, 4, 3, 2, 1, 0}}},
           .examples = {{"rest", in_file}, {"a", in_file}, {"b", in_file}}});
}

// The square is doubled in size, given a quarter turn about z, and moved by -1 along y.
Rig turned_sheet() {
  Shape shape{.geometry = MeshShape{.asset = {.data = seamed_square()}}};
  shape.node_from_shape = Eigen::Scaling(2.0);
  Rig rig;
  rig.graph.nodes.push_back(
      {.name = "sheet",
       .parent_from_joint =
           Eigen::Translation3d(0, -1, 0) * Eigen::AngleAxisd(M_PI / 2, Eigen::Vector3d::UnitZ()),
       .shapes = {shape}});
  return rig;
}

class MeshDraggables : public testing::Test {
 protected:
  MeshDraggables() {
    shape.set_node("sheet");
    for (const double weight : {0.5, 0.2, 0.3}) shape.add_weights(weight);
  }

  v1::MeshHandle& hold(const std::string& name, int vertex, const Eigen::Vector3d& position) {
    v1::MeshHandle& handle = *shape.add_handles();
    handle.set_name(name);
    handle.add_vertices(vertex);
    wire::write(position, *handle.mutable_position());
    return handle;
  }

  Draggable press(double world_x, double world_y) {
    const PosedScene& scene = fixture.context().scene;
    const Ray down({world_x, world_y, 5}, -Eigen::Vector3d::UnitZ());
    return surface_draggable(scene, deformations, pick(scene, down).value()).value();
  }

  PosingFixture fixture{turned_sheet()};
  v1::DeformationList deformations;
  v1::MeshDeformation& shape = *deformations.add_meshes();
};

TEST_F(MeshDraggables, AClickHoldsTheNearestVertexOfTheFileAndKeepsTheShape) {
  const Draggable draggable = press(-0.2, 0.7);
  EXPECT_TRUE(draggable.handle.origin.isApprox(Eigen::Vector3d(0, 1, 0)));
  EXPECT_TRUE(draggable.mesh->alone);

  const v1::MeshProblem problem = add_handle(*draggable.mesh, deformations);
  EXPECT_TRUE(problem.keep_handles());
  EXPECT_THAT(problem.weights(), ElementsAre(0.5, 0.2, 0.3));
  EXPECT_THAT(problem.handles().at(0).vertices(), ElementsAre(4));
  EXPECT_EQ(wire::read(problem.handles(0).position(), ""), Eigen::Vector3d(1, 0, 0));
}

TEST_F(MeshDraggables, ANewHandleStartsWhereTheVertexIsNow) {
  const std::shared_ptr<const Mesh> rest = seamed_square();
  mesh_ik::Vertices vertices =
      Eigen::Matrix3Xf::Map(rest->examples[0].positions.data(), 3, 6).cast<double>();
  vertices(2, 4) = 0.25;
  drape_scene({{0, std::make_shared<const Mesh>(deform::Drape(*rest).over(vertices))}},
              fixture.scene);
  const Draggable draggable = press(-0.2, 0.7);
  EXPECT_EQ(draggable.mesh->new_vertex, 4U);
  EXPECT_EQ(draggable.mesh->position, Eigen::Vector3d(1, 0, 0.25));
}

TEST_F(MeshDraggables, APressAcrossASeamTakesTheHandleThatIsThere) {
  hold("corner", 1, {1, 1, 0});
  const Draggable draggable = press(-1.6, 0.9);  // On the triangle that has vertex 3.
  EXPECT_EQ(draggable.mesh->name, "corner");
  EXPECT_FALSE(draggable.mesh->new_vertex);
}

TEST_F(MeshDraggables, ANewHandleNeverTakesAnothersName) {
  hold("4", 0, {0, 1, 0});
  const Draggable draggable = press(-0.2, 0.7);
  EXPECT_EQ(draggable.mesh->name, "4_2");
  EXPECT_FALSE(draggable.mesh->alone);
}

TEST_F(MeshDraggables, ADraggedHandleStaysUnderThePointer) {
  hold("tip", 4, {1, 0, 0});
  const PosingContext context = fixture.context();
  const ViewportCamera camera = camera_from({2, -3, 9});
  const Draggable draggable = mesh_draggables(context.scene, deformations).at(0);
  const Eigen::Vector2d start = *camera.project(draggable.handle.origin);
  const Eigen::Vector2d end = start + Eigen::Vector2d(70, -40);

  Gesture gesture(context, draggable, camera, start);
  gesture.follow(start + Eigen::Vector2d(5, 5));
  const v1::DragRequest step = gesture.follow(end);
  ASSERT_EQ(step.meshes_size(), 1);
  EXPECT_FALSE(step.has_problem());
  // By its name alone, it keeps its vertices and its rotation.
  EXPECT_TRUE(step.meshes(0).handles().at(0).vertices().empty());
  *shape.mutable_handles(0)->mutable_position() = step.meshes(0).handles(0).position();
  const Draggable moved = mesh_draggables(context.scene, deformations).at(0);
  EXPECT_LT((*camera.project(moved.handle.origin) - end).norm(), 1e-6);
}

TEST_F(MeshDraggables, TheRestShapeTakesWhatAWeightLeaves) {
  EXPECT_THAT(set_example_weight(shape, 2, 1.1).weights(),
              ElementsAre(DoubleNear(-0.3, 1e-12), 0.2, 1.1));
}

TEST_F(MeshDraggables, TheWatchFindsTheHandleThatAnotherDrags) {
  v1::MeshHandle& ours = hold("a", 0, {0, 1, 0});
  v1::MeshHandle& theirs = hold("b", 4, {1, 0, 0});
  hold("c", 5, {0, 0, 0});
  const std::vector<Draggable> draggables = mesh_draggables(fixture.context().scene, deformations);
  v1::DragList drags;
  MovingHandleDetector watch;
  const auto moving = [&] {
    return std::vector{watch.moving(*draggables[0].mesh), watch.moving(*draggables[1].mesh),
                       watch.moving(*draggables[2].mesh)};
  };
  EXPECT_TRUE(watch.follow(deformations, drags, nullptr));
  EXPECT_FALSE(watch.follow(deformations, drags, nullptr));

  drags.add_drags()->add_meshes("sheet");
  theirs.mutable_position()->set_z(1);
  EXPECT_TRUE(watch.follow(deformations, drags, nullptr));
  ours.mutable_position()->set_z(1);
  watch.follow(deformations, drags, &*draggables[0].mesh);
  EXPECT_THAT(moving(), ElementsAre(false, true, false));

  watch.follow(deformations, {}, nullptr);
  EXPECT_THAT(moving(), ElementsAre(false, false, false));
}

TEST(SurfaceDraggable, AnOrdinaryShapeHasNone) {
  PosingFixture fixture(R"(nodes { name: "ball" shapes { sphere { radius: 1 } } })");
  const PosedScene& scene = fixture.context().scene;
  const auto hit = pick(scene, Ray({0, 0, 5}, -Eigen::Vector3d::UnitZ()));
  EXPECT_FALSE(surface_draggable(scene, {}, hit.value()));
}

}  // namespace
}  // namespace rigcast::viewer
