#include <gtest/gtest.h>

#include <limits>
#include <numeric>
#include <random>

#include "common/model/rotation.h"
#include "tests/mesh_trials/tube.h"
#include "tests/support/errors.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

class MeshSolver : public testing::Test {
 protected:
  [[nodiscard]] Deformation solve(const std::vector<Handle>& handles,
                                  const SolveOptions& options = {}) const {
    return Solver(space, handles).solve(handles, options);
  }

  [[nodiscard]] Handle ring_as_in(int ring, const Vertices& shape) const {
    return {.vertices = tube.ring(ring),
            .position = shape(Eigen::all, tube.ring(ring)).rowwise().mean()};
  }

  Tube tube;
  Examples examples = tube.examples({bend_of(90), {0, 1.5, 0}});
  std::shared_ptr<const ExampleSpace> space = make_example_space(examples);
};

TEST_F(MeshSolver, MeetsAnyHandlesWithWeightsThatSumToOne) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-2, 2);
  std::vector<Handle> handles = handles_at({0, 70, 167}, examples.rest);
  const Solver solver(space, handles);
  for (int trial = 0; trial < 20; ++trial) {
    for (Handle& handle : handles) {
      for (double& entry : handle.position) entry = uniform(random);
    }
    const Deformation answer = solver.solve(handles);
    EXPECT_TRUE(answer.vertices.allFinite());
    EXPECT_NEAR(std::accumulate(answer.weights.begin(), answer.weights.end(), 0.0), 1, 1e-12);
    for (const Handle& handle : handles) {
      EXPECT_EQ(answer.vertices.col(handle.vertices[0]), handle.position);
    }
  }
}

// Free weights would all fall to zero, since a mesh shrunk to a point fits any single handle.
TEST_F(MeshSolver, OneHandleMovesTheMeshWhole) {
  const Vertices moved = examples.rest.colwise() + Eigen::Vector3d(3, 2, 1);
  const Deformation answer = solve(handles_at({50}, moved));
  EXPECT_LT(farthest(answer.vertices, moved), 1e-12);
  EXPECT_THAT(answer.weights, testing::ElementsAre(1, 0, 0));
}

TEST_F(MeshSolver, BlendWithoutHandlesGivesEachExampleInPlace) {
  const Solver solver(space, {});
  EXPECT_LT(farthest(solver.solve({}).vertices, examples.rest), 1e-12);
  EXPECT_LT(farthest(solver.blend({}, std::vector{0.0, 0.0, 1.0}).vertices, examples.shapes[1]),
            2e-8);
}

TEST_F(MeshSolver, HandlesAndWeightsRebuildTheSameBits) {
  std::vector<Handle> handles = handles_at({0, 3}, examples.rest);
  handles.push_back(ring_as_in(20, bent(examples.rest, {0, 1, 1})));
  const Deformation answer = solve(handles);
  const Deformation rebuilt =
      Solver(make_example_space(examples), handles).blend(handles, answer.weights);
  EXPECT_EQ(rebuilt.vertices, answer.vertices);
  EXPECT_EQ(rebuilt.residual, answer.residual);
  EXPECT_EQ(solve(handles).weights, answer.weights);
}

TEST_F(MeshSolver, ResidualIsTheStrain) {
  const Examples alone = tube.examples({});
  std::vector<int> all(alone.rest.cols());
  std::iota(all.begin(), all.end(), 0);
  const Vertices longer = Eigen::Vector3d(1.1, 1, 1).asDiagonal() * alone.rest;
  EXPECT_NEAR(solve_for(alone, all, longer).residual, 0.1, 1e-9);
}

// It has one example, since the ends of a closed loop do not say in which plane it lies.
TEST_F(MeshSolver, DragFollowsACurlRoundOnOneFactoring) {
  const Solver solver(make_example_space(tube.examples({bend_of(90)})),
                      handles_at(tube.ends(), examples.rest));
  std::vector<double> weights = {1, 0};
  for (int degrees = 5; degrees <= 360; degrees += 5) {
    const Vertices wanted = bent(examples.rest, bend_of(degrees));
    const Deformation step = solver.solve(handles_at(tube.ends(), wanted), {.start = weights});
    ASSERT_LT(farthest(step.vertices, wanted), 0.004) << degrees;
    EXPECT_LE(step.iterations, 4) << degrees;
    weights = step.weights;
  }
}

TEST_F(MeshSolver, SaysWhenItRunsOutOfIterations) {
  const std::vector<Handle> handles = handles_at(tube.ends(), bent(examples.rest, bend_of(200)));
  const Deformation hasty = solve(handles, {.start = {1, 0, 0}, .max_iterations = 1});
  EXPECT_FALSE(hasty.converged);
  EXPECT_EQ(hasty.iterations, 1);
  const Deformation finished = solve(handles, {.start = hasty.weights});
  EXPECT_TRUE(finished.converged);
  EXPECT_LT(finished.residual, hasty.residual);
}

TEST_F(MeshSolver, FreeGroupsTurnWithTheMesh) {
  const Vertices wanted = bent(examples.rest, bend_of(130));
  const std::vector<Handle> handles = {ring_as_in(0, wanted), ring_as_in(20, wanted)};
  const Vertices found = solve(handles).vertices;
  EXPECT_LT(farthest(found, wanted), 3e-4);
  EXPECT_LT((ring_as_in(0, found).position - handles[0].position).norm(), 1e-9);
  EXPECT_LT((ring_as_in(20, found).position - handles[1].position).norm(), 1e-9);
}

TEST_F(MeshSolver, GroupWithARotationIsHeldRigid) {
  const Vertices wanted = bent(examples.rest, bend_of(130));
  std::vector<Handle> handles = {ring_as_in(0, wanted), ring_as_in(20, wanted)};
  handles[0].rotation = Eigen::Quaterniond::Identity();
  handles[1].rotation = rotation_from_vector(bend_of(130));
  const Vertices found = solve(handles).vertices;
  EXPECT_LT(farthest(found, wanted), 2e-4);
  EXPECT_LT(farthest(found(Eigen::all, tube.ends()), wanted(Eigen::all, tube.ends())), 1e-12);
}

TEST_F(MeshSolver, FitsHandlesThatOnlyMoved) {
  std::vector<Handle> handles = {ring_as_in(0, examples.rest)};
  const Solver solver(space, handles);
  handles[0].position.x() = 5;
  EXPECT_TRUE(solver.fits(handles));
  handles[0].rotation = Eigen::Quaterniond::Identity();
  EXPECT_FALSE(solver.fits(handles));
  EXPECT_REFUSED(solver.solve({}), "not the handles that the mesh was factored for");
}

TEST_F(MeshSolver, RefusesBadHandles) {
  EXPECT_REFUSED(solve({Handle{}}), "no vertices");
  EXPECT_REFUSED(solve({{.vertices = {168}}}),
                 "vertex 168, but the mesh's vertices run from 0 to 167");
  EXPECT_REFUSED(solve({{.vertices = {-1}}}), "vertex -1");
  EXPECT_REFUSED(solve({{.vertices = {1}, .position = {0, kNotANumber, 0}}}), "NaN");
  EXPECT_REFUSED(solve({{.vertices = {1, 2}, .rotation = Eigen::Quaterniond(0, 0, 0, 0)}}), "zero");
  EXPECT_REFUSED(solve({{.vertices = {1}}, {.vertices = {1}, .position = {1, 0, 0}}}),
                 "two places");
  EXPECT_REFUSED(solve({{.vertices = {1, 2}}, {.vertices = {2, 1}}}), "already decide");
  EXPECT_REFUSED(solve({{.vertices = {1, 2}}, {.vertices = {1}}, {.vertices = {2}}}),
                 "already decide");
  EXPECT_REFUSED(solve(std::vector<Handle>(65, {.vertices = {1, 2}})), "the limit is 64");
  EXPECT_REFUSED(solve({{.vertices = std::vector<int>(kMaxVertices + 1)}}), "the limit is 200000");
}

TEST_F(MeshSolver, RefusesBadWeightsAndOptions) {
  const Solver solver(space, {});
  EXPECT_REFUSED(solver.blend({}, std::vector{0.5, 0.5}), "2 weights");
  EXPECT_REFUSED(solver.blend({}, std::vector{1.0, 0.5, 0.0}), "sum to 1.5");
  EXPECT_REFUSED(solver.blend({}, std::vector{1.0, 101.0, -101.0}), "from -100 to 100");
  EXPECT_REFUSED(solver.solve({}, {.start = {1, kNotANumber, 0}}), "a weight is nan");
  EXPECT_REFUSED(solver.solve({}, {.max_iterations = 0}), "1 to 200 iterations");
}

TEST_F(MeshSolver, RefusesBadMeshes) {
  const auto changed = [&](auto change) {
    Examples copy = examples;
    change(copy);
    return make_example_space(copy);
  };
  EXPECT_REFUSED(changed([](Examples& e) { e.shapes[1] = Vertices::Zero(3, 7); }),
                 "example 2 has 7 vertices, but the rest shape has 168");
  EXPECT_REFUSED(changed([](Examples& e) { e.shapes[0](1, 1) = kNotANumber; }),
                 "example 1 holds NaN");
  EXPECT_REFUSED(changed([](Examples& e) { e.rest(0, 0) = 1e13; }), "the rest shape holds");
  EXPECT_REFUSED(changed([](Examples& e) { e.triangles(0, 0) = 168; }), "vertex 168");
  EXPECT_REFUSED(changed([](Examples& e) { e.triangles.resize(3, 0); }), "no triangles");
  EXPECT_REFUSED(changed([](Examples& e) { e.rest.setZero(); }), "any area");
  EXPECT_REFUSED(changed([](Examples& e) { e.shapes.assign(65, e.rest); }),
                 "65 examples; the limit is 64");
  EXPECT_REFUSED(check_size(200'001, 1, 0), "the limits are 200000 and 400000");
  EXPECT_REFUSED(check_size(200'000, 400'000, 11), "at that size is 10");
}

TEST_F(MeshSolver, RefusesTrianglesTooTangledToFactor) {
  constexpr int kCount = 12'000;
  std::mt19937_64 random(1);
  Examples tangle{.rest = Vertices(3, kCount), .triangles = Triangles(3, 3 * kCount)};
  for (double& entry : tangle.rest.reshaped()) entry = static_cast<double>(random() % 10'000);
  for (int& corner : tangle.triangles.reshaped()) corner = static_cast<int>(random() % kCount);
  EXPECT_REFUSED(make_example_space(tangle), "too tangled");
}

TEST_F(MeshSolver, CanBeCancelledAtEveryPoint) {
  const std::vector<Handle> handles = handles_at(tube.ends(), bent(examples.rest, bend_of(170)));
  const auto run = [&](const Cancelled& cancelled) {
    return Solver(make_example_space(examples, cancelled), handles, cancelled)
        .solve(handles, {.cancelled = cancelled});
  };
  int questions = 0;
  run([&] { return ++questions < 0; });
  ASSERT_GT(questions, 10);
  for (int last = 1; last <= questions; ++last) {
    int asked = 0;
    EXPECT_REFUSED(run([&] { return ++asked == last; }), "cancelled");
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
