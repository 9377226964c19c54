// On a large mesh a coarse one proposes the steps. The answers must be those that the mesh would
// have found by itself.

#include <gtest/gtest.h>

#include <numeric>

#include "common/mesh/solver/clusters.h"
#include "common/mesh/solver/cost.h"
#include "common/mesh/solver/weight_search.h"
#include "common/simd/instruction_set.h"
#include "tests/mesh_trials/accuracy.h"
#include "tests/support/errors.h"
#include "tests/support/paths.h"

namespace rigcast::mesh_ik {
namespace {

constexpr Tube kLargeTube{.rings = 200, .sides = 50};
constexpr int kLargeTip = kLargeTube.rings * kLargeTube.sides - 1;

// A search stops when a step would gain 1e-4 of the cost, so two may differ by a few times that.
constexpr double kCostSlack = 1e-3;

std::vector<Handle> base_and_tip(const Vertices& shape) {
  std::vector<int> held = kLargeTube.ring(0);
  held.push_back(kLargeTip);
  return handles_at(held, shape);
}

// Drags the last handle, and compares each step with a search of the fine mesh from the same start.
// Returns the steps that the fine mesh took with the coarse one's help, less those without it.
int expect_drag_as_unaided(const ConstrainedMesh& mesh, const CoarseMesh* coarse,
                           std::vector<Handle> handles, const Eigen::Vector3d& stride) {
  const ExampleSpace& space = mesh.space();
  const SolveOptions options;
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(space.examples());
  int more_steps = 0;
  for (int step = 0; step < 6; ++step) {
    handles.back().position += stride;
    const Targets targets = mesh.constraints().targets(space, handles);
    const Found aided = improve_weights({mesh, coarse, targets, options}, weights);
    const Found unaided = improve_weights({mesh, nullptr, targets, options}, weights);
    EXPECT_TRUE(aided.converged) << step;
    EXPECT_LT(cost_of(space, aided.fit), (1 + kCostSlack) * cost_of(space, unaided.fit)) << step;
    EXPECT_LT(farthest(aided.fit.points.topRows<3>(), unaided.fit.points.topRows<3>()),
              0.003 * space.size)
        << step;
    more_steps += aided.iterations - unaided.iterations;
    weights = aided.fit.weights;
  }
  return more_steps;
}

class MeshCoarsening : public testing::Test {
 protected:
  Examples examples = writhing_tube(kLargeTube, 6);
  std::shared_ptr<const ExampleSpace> space = make_example_space(examples);
  std::vector<Handle> handles = base_and_tip(examples.rest);
  Eigen::Vector3d stride{-0.01, 0.03, 0.01};
};

TEST_F(MeshCoarsening, DragTakesFewerStepsToTheSameShapesWithEveryInstructionSet) {
  for (const simd::InstructionSet& set : simd::instruction_sets()) {
    SCOPED_TRACE(set.name);
    const simd::ScopedInstructionSet scope(set);
    const ConstrainedMesh mesh(space, handles);
    EXPECT_LT(expect_drag_as_unaided(mesh, coarsen(mesh).get(), handles, stride), 0);
  }
}

TEST_F(MeshCoarsening, RigidAndFreeGroupsAreDraggedToTheSameShapes) {
  std::vector<int> base(10 * kLargeTube.sides);
  std::iota(base.begin(), base.end(), 0);
  const Handle tip{.vertices = kLargeTube.ring(kLargeTube.rings - 1), .position = {1, 0, 0}};
  Handle root{.vertices = base, .position = examples.rest(Eigen::all, base).rowwise().mean()};
  for (const bool is_rigid : {false, true}) {
    if (is_rigid) root.rotation = Eigen::Quaterniond::Identity();
    handles = {root, tip};
    const ConstrainedMesh mesh(space, handles);
    const auto coarse = coarsen(mesh);
    ASSERT_NE(coarse, nullptr);
    expect_drag_as_unaided(mesh, coarse.get(), handles, stride);
  }
}

TEST_F(MeshCoarsening, CoarseMeshOfOtherExamplesDoesNotMislead) {
  Examples others = examples;
  std::ranges::reverse(others.shapes);
  const auto wrong = coarsen(ConstrainedMesh(make_example_space(others), handles));
  ASSERT_NE(wrong, nullptr);
  expect_drag_as_unaided(ConstrainedMesh(space, handles), wrong.get(), handles, stride);
}

TEST_F(MeshCoarsening, HandlesOfAnExampleGiveThatExample) {
  const Solver solver(space, handles);
  handles = base_and_tip(examples.shapes[3]);
  EXPECT_LT(farthest(solver.solve(handles).vertices, examples.shapes[3]), 1e-7);
}

TEST_F(MeshCoarsening, AnswerRepeatsRebuildsAndStaysWhereItIs) {
  handles.back().position += 8 * stride;
  const Solver solver(space, handles);
  const Deformation answer = solver.solve(handles);
  EXPECT_EQ(Solver(make_example_space(examples), handles).solve(handles).weights, answer.weights);
  EXPECT_EQ(solver.blend(handles, answer.weights).vertices, answer.vertices);
  EXPECT_EQ(solver.solve(handles, {.start = answer.weights}).weights, answer.weights);
}

TEST_F(MeshCoarsening, SearchSaysWhenItRunsOutOfIterationsAndCanBeCancelled) {
  handles.back().position += 8 * stride;
  const Solver solver(space, handles);
  const std::vector<double> rest = {1, 0, 0, 0, 0, 0, 0};
  const Deformation hasty = solver.solve(handles, {.start = rest, .max_iterations = 1});
  EXPECT_FALSE(hasty.converged);
  EXPECT_EQ(hasty.iterations, 1);
  int asked = 0;
  EXPECT_REFUSED(solver.solve(handles, {.start = rest, .cancelled = [&] { return ++asked == 3; }}),
                 "cancelled");
}

TEST_F(MeshCoarsening, KeepsSingleHandlesAndMostOfTheArea) {
  handles = handles_at({0, 1, 5000, kLargeTip}, examples.rest);
  const auto coarse = coarsen(ConstrainedMesh(space, handles));
  ASSERT_NE(coarse, nullptr);
  EXPECT_THAT(coarse->fine_pins, testing::ElementsAre(0, 1, 2, 3));
  EXPECT_LT(coarse->mesh.space().points(), space->points() / 6);
  EXPECT_NEAR(coarse->mesh.space().area / space->area, 1, 0.03);
}

TEST_F(MeshCoarsening, IsLeftOutWhereItWouldSaveLittleOrMergeGroups) {
  EXPECT_EQ(coarsen(ConstrainedMesh(space, {})), nullptr);
  std::vector<int> scattered;
  for (int vertex = 0; vertex < kLargeTip; vertex += 7) scattered.push_back(vertex);
  EXPECT_EQ(coarsen(ConstrainedMesh(space, handles_at(scattered, examples.rest))), nullptr);

  // Two groups that differ only in which point of one cluster they hold.
  std::vector<int> patch(20 * kLargeTube.sides);
  std::iota(patch.begin(), patch.end(), 0);
  handles = {{.vertices = patch}};
  const Clusters clusters = cluster_points(*space, HandleConstraints(*space, handles));
  const auto cluster_of = [&](int vertex) {
    return clusters.cluster_of_point[space->point_of_vertex[vertex]];
  };
  const auto twin = std::ranges::adjacent_find(patch, {}, cluster_of);
  ASSERT_NE(twin, patch.end());
  *twin = *std::next(twin);
  handles.push_back({.vertices = patch});
  const ConstrainedMesh mesh(space, handles);
  EXPECT_EQ(coarsen(mesh), nullptr);
}

TEST(MeshCoarseningOfAFigure, FoxIsDraggedToTheSameShapes) {
  SKIP_WITHOUT_DATA();
  const Fox fox = load_fox();
  const Examples examples = subdivided(subdivided(subdivided(fox.examples)));
  const std::vector<Handle> handles = handles_at(fox.handles, examples.shapes[2]);
  const ConstrainedMesh mesh(make_example_space(examples), handles);
  const auto coarse = coarsen(mesh);
  ASSERT_NE(coarse, nullptr);
  expect_drag_as_unaided(mesh, coarse.get(), handles,
                         mesh.space().size * Eigen::Vector3d(0, 0.01, 0.005));
}

}  // namespace
}  // namespace rigcast::mesh_ik
