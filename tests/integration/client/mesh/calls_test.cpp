#include <cmath>

#include "rigcast/v1/kinematics_service.pb.h"
#include "tests/integration/client/mesh/fixture.h"

namespace rigcast::test {
namespace {

using MeshCalls = Bar;

TEST_F(MeshCalls, SolvingBendsTheBarAndChangesNothing) {
  for (const double degrees : {45.0, 90.0, 180.0}) {
    const v1::SolveMeshResponse reply = solve(ends_at(degrees));
    EXPECT_LT(farthest(vertices_from(reply.vertices()), bent_by(degrees)), 8e-4) << degrees;
    EXPECT_THAT(reply.answer().deformation().weights(),
                ElementsAre(DoubleNear(1 - degrees / 90, 0.05), DoubleNear(degrees / 90, 0.05)));
    EXPECT_LT(reply.answer().residual(), 0.015);
  }
  EXPECT_EQ(mesh().revision(), 1);
  EXPECT_LT(farthest(shape(), examples.rest), 1e-7);
}

TEST_F(MeshCalls, WeightsBlendWithoutHandles) {
  v1::MeshProblem problem;
  problem.add_weights(0);
  problem.add_weights(1);
  apply(problem);
  EXPECT_LT(farthest(shape(), bent_by(90)), 2e-7);
}

TEST_F(MeshCalls, AGroupIsHeldByItsMeanOrRigid) {
  v1::MeshProblem problem;
  const Vertices wanted = bent_by(60);
  for (const int ring : {0, tube.rings - 1}) {
    const std::vector<int> group = tube.ring(ring);
    v1::MeshHandle& handle = *problem.add_handles();
    handle.mutable_vertices()->Assign(group.begin(), group.end());
    const Eigen::Vector3d mean = wanted(Eigen::all, group).rowwise().mean();
    wire::write(mean, *handle.mutable_position());
    if (ring == 0) handle.mutable_rotation()->set_w(1);
  }
  EXPECT_LT(farthest(vertices_from(solve(problem).vertices()), wanted), 1e-4);
}

TEST_F(MeshCalls, AnAppliedShapeIsDurableAndUndoable) {
  const auto solved = solve(ends_at(120)).vertices();
  EXPECT_EQ(apply(ends_at(120)).revision(), 2);
  EXPECT_THAT(mesh().vertices(), ::testing::ElementsAreArray(solved));
  server.restart();
  EXPECT_THAT(mesh().vertices(), ::testing::ElementsAreArray(solved));

  out({"deform", "bar", "--reset"});
  EXPECT_LT(farthest(shape(), examples.rest), 1e-7);
  EXPECT_THAT(out({"history", "bar"}),
              AllOf(HasSubstr("deform mesh straight"), HasSubstr("reset")));
  out({"undo", "bar"});
  EXPECT_THAT(mesh().vertices(), ::testing::ElementsAreArray(solved));
  out({"undo", "bar"});
  EXPECT_TRUE(mesh().deformation().handles().empty());
}

TEST_F(MeshCalls, ARetryAppliesOnceAndGivesTheSameVertices) {
  auto request = asking<v1::ApplyMeshRequest>(ends_at(30));
  request.set_request_id("once");
  request.set_with_vertices(true);
  const auto first = connection.call<v1::ApplyMeshResponse>(request);
  apply(ends_at(60));
  EXPECT_EQ(connection.call<v1::ApplyMeshResponse>(request).DebugString(), first.DebugString());
  EXPECT_EQ(mesh().revision(), 3);
}

TEST_F(MeshCalls, HandlesStayUntilTheyAreReleased) {
  apply(ends_at(45));
  v1::MeshProblem problem;
  problem.set_keep_handles(true);
  problem.add_release("0");
  *problem.add_handles() = handle_at(80, {0.5, 0.3, 0});
  *problem.add_handles() = handle_at(1, {0, 0, 0.1});
  EXPECT_EQ(apply(problem).answer().deformation().handles_size(), tube.ends().size());
  EXPECT_LT((shape().col(80) - Eigen::Vector3d(0.5, 0.3, 0)).norm(), 1e-6);
  EXPECT_LT((shape().col(1) - Eigen::Vector3d(0, 0, 0.1)).norm(), 1e-6);
  EXPECT_THAT([&] { apply(problem); }, fails_with(grpc::NOT_FOUND, "no handle '0'"));
}

TEST_F(MeshCalls, BadProblemsAreRefusedAndChangeNothing) {
  const auto expect_refusal = [&](const auto& spoil, const std::string& text) {
    v1::MeshProblem problem = ends_at(45);
    spoil(problem, *problem.mutable_handles(0));
    EXPECT_THAT([&] { apply(problem); }, fails_with(grpc::INVALID_ARGUMENT, text));
  };
  expect_refusal([](auto&, auto& handle) { handle.set_vertices(0, 168); }, "the mesh has 168");
  expect_refusal([](auto&, auto& handle) { handle.add_vertices(1); }, "also in handle '0'");
  expect_refusal([](auto&, auto& handle) { handle.add_vertices(0); }, "vertex 0 is listed twice");
  expect_refusal([](auto&, auto& handle) { handle.set_name("1"); }, "given twice");
  expect_refusal([](auto&, auto& handle) { handle.clear_vertices(); }, "at least one vertex");
  expect_refusal([](auto&, auto& handle) { handle.clear_position(); }, "needs a position");
  expect_refusal([](auto&, auto& handle) { handle.mutable_position()->set_x(NAN); }, "position");
  expect_refusal([](auto&, auto& handle) { handle.mutable_rotation(); }, "rotation");
  expect_refusal([](auto& problem, auto&) { problem.add_weights(1); }, "give 2 weights");
  expect_refusal([](auto& problem, auto&) { problem.mutable_weights()->Resize(2, 1); }, "sum to 1");
  expect_refusal([](auto& problem, auto&) { problem.add_release("0"); }, "keep the others");
  EXPECT_EQ(mesh().revision(), 1);

  server.load("arm", kPlanarArm);
  EXPECT_THAT([&] { (void)mesh("arm"); }, fails_with(grpc::NOT_FOUND, "no deformable mesh"));
  EXPECT_THAT([&] { (void)mesh("bar", "strait"); }, fails_with(grpc::NOT_FOUND, "'straight'"));
}

TEST_F(MeshCalls, AShapeLastsAsLongAsItsMesh) {
  apply(ends_at(45));
  Words load = {"load", path("straight.obj"), "--name", "bar", "--replace", "--floating"};
  load.insert(load.end(), {"--example", path("bent.obj")});
  out(load);
  EXPECT_LT(farthest(shape(), bent_by(45)), 4e-5);

  load.insert(load.end(), {"--example", path("bent.obj")});
  out(load);
  EXPECT_THAT(mesh().mesh().examples(), ElementsAre("rest", "bent", "bent_2"));
  EXPECT_THAT(mesh().deformation().weights(), ElementsAre(1, 0, 0));
  out({"undo", "bar"});
  EXPECT_LT(farthest(shape(), bent_by(45)), 4e-5);
}

TEST_F(MeshCalls, InstancesDeformApartAndMoveWithTheirNodes) {
  out({"load", folder.write("pair.rig", R"(
    parts { name: "bar" nodes { name: "skin" shapes {
      mesh { file: "straight.obj" examples { files: "bent.obj" } } } } }
    nodes { name: "a" part: "bar" }
    nodes { name: "b" part: "bar" transform { translation { z: 5 } } }
    deformations { node: "b/skin" weights: [0, 1] })")});
  EXPECT_THAT(failure({"deform", "pair"}), HasSubstr("2 deformable meshes"));
  EXPECT_LT(farthest(shape("pair", "a/skin"), examples.rest), 1e-7);
  EXPECT_LT(farthest(shape("pair", "b/skin"), bent_by(90)), 2e-7);

  v1::ComputeVerticesRequest request;
  request.set_rig("pair");
  request.set_node("b/skin");
  const auto world = connection.call<v1::ComputeVerticesResponse>(request).positions();
  EXPECT_LT(farthest(vertices_from(world), bent_by(90).colwise() + Eigen::Vector3d(0, 0, 5)), 2e-7);
}

}  // namespace
}  // namespace rigcast::test
