#include "client/drag.h"
#include "client/mirror/mirror.h"
#include "client/watch.h"
#include "tests/harness/wait.h"
#include "tests/integration/client/mesh/fixture.h"

namespace rigcast::test {
namespace {

class MeshStreams : public Bar {
 protected:
  // Sends a step and waits for its answer.
  v1::DragResponse step(client::Drag& drag, const v1::MeshProblem& problem) {
    v1::DragRequest request;
    request.set_step(++steps);
    *request.add_meshes() = problem;
    drag.move(request);
    const auto latest = [&] { return drag.latest().value_or(v1::DragResponse()); };
    EXPECT_TRUE(wait_until([&] { return drag.done() || latest().step() == steps; }));
    return latest();
  }

  static v1::MeshProblem also_holding(int vertex, const Eigen::Vector3d& position) {
    v1::MeshProblem problem;
    problem.set_keep_handles(true);
    *problem.add_handles() = handle_at(vertex, position);
    return problem;
  }

  // Whether the mirror draws exactly these vertices.
  static bool shows(const client::Mirror& mirror, const Vertices& wanted) {
    const auto state = mirror.state();
    if (state->draped.empty()) return false;
    const Primitive& primitive = state->draped.begin()->second->primitives.at(0);
    return vertices_from(primitive.positions) == wanted(Eigen::all, primitive.file_vertices);
  }

  std::uint64_t steps = 0;
};

TEST_F(MeshStreams, WatchersSeeEachStepAndTheDragIsOneChange) {
  const client::Mirror mirror(server.connect(), "bar");
  client::Drag drag(connection, "bar");
  for (const double degrees : {30.0, 90.0, 150.0}) {
    EXPECT_NEAR(step(drag, ends_at(degrees)).meshes().at(0).deformation().weights(1), degrees / 90,
                6e-4);
    const Vertices now = shape();
    EXPECT_LT(farthest(now, bent_by(degrees)), 4e-4);
    EXPECT_TRUE(wait_until([&] { return shows(mirror, now); }));
    EXPECT_EQ(mesh().revision(), 1);
  }
  EXPECT_THAT(mirror.state()->drags.drags().at(0).meshes(), ElementsAre("straight"));
  const Vertices last = shape();
  EXPECT_TRUE(drag.finish().committed());
  server.restart();
  EXPECT_EQ(mesh().revision(), 2);
  EXPECT_TRUE(shape() == last);

  const client::Mirror late(server.connect(), "bar");
  EXPECT_TRUE(wait_until([&] { return shows(late, last); }));
  out({"undo", "bar"});
  EXPECT_TRUE(wait_until([&] { return late.state()->draped.empty(); }));
}

TEST_F(MeshStreams, ACancelledOrFailedDragLeavesNothing) {
  client::Drag cancelled(connection, "bar");
  step(cancelled, ends_at(60));
  cancelled.cancel();
  EXPECT_FALSE(cancelled.finish().committed());
  EXPECT_TRUE(mesh().deformation().handles().empty());

  client::Drag failed(connection, "bar");
  step(failed, ends_at(60));
  step(failed, also_holding(999, {0, 0, 0}));
  EXPECT_THAT([&] { failed.finish(); }, fails_with(grpc::INVALID_ARGUMENT, "no vertex 999"));
  EXPECT_TRUE(mesh().deformation().handles().empty());
  EXPECT_EQ(mesh().revision(), 1);
}

TEST_F(MeshStreams, TwoDragsHoldOneMeshAndEachKeepsItsOwn) {
  apply(also_holding(0, examples.rest.col(0)));
  client::Drag tip(connection, "bar");
  client::Drag middle(connection, "bar");
  step(tip, also_holding(160, {0.7, 0.6, 0}));
  step(middle, also_holding(80, {0.5, 0.1, 0}));
  EXPECT_EQ(mesh().deformation().handles_size(), 3);

  EXPECT_TRUE(tip.finish().committed());
  EXPECT_EQ(mesh().deformation().handles_size(), 3);
  middle.cancel();
  middle.finish();
  EXPECT_EQ(mesh().deformation().handles_size(), 2);
  EXPECT_LT((shape().col(160) - Eigen::Vector3d(0.7, 0.6, 0)).norm(), 1e-6);
}

TEST_F(MeshStreams, RemovingAMeshUnderADragEndsTheDrag) {
  client::Drag drag(connection, "bar");
  step(drag, ends_at(60));
  out({"load", path("straight.obj"), "--name", "bar", "--replace"});
  const client::Mirror mirror(server.connect(), "bar");
  ASSERT_TRUE(wait_until([&] { return mirror.state()->status == client::MirrorStatus::kLive; }));
  EXPECT_TRUE(mirror.state()->draped.empty());
  EXPECT_THAT([&] { drag.finish(); }, fails_with(grpc::NOT_FOUND, "no deformable mesh"));
}

TEST_F(MeshStreams, ALargeMeshIsAsLightOnTheStream) {
  const mesh_ik::Tube large{.rings = 2'500};
  const mesh_ik::Examples shapes = large.examples({mesh_ik::bend_of(90)});
  out({"load", folder.write("large.obj", obj_of(shapes.rest, shapes.triangles)), "--example",
       folder.write("curved.obj", obj_of(shapes.shapes[0]))});
  out({"deform", "large", "--handle", "0-7=0,0,0,0,0,0,1", "--handle", "19999=0.8,0.4,0",
       "--apply"});
  client::watch(connection, "large", [](const v1::WatchRigResponse& state) {
    EXPECT_EQ(state.deformations().meshes_size(), 1);
    EXPECT_LT(state.ByteSizeLong(), 500);
    return false;
  });
}

}  // namespace
}  // namespace rigcast::test
