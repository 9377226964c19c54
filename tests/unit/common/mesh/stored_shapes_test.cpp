// A deformation is stored as its handles and weights, so every version must rebuild the same shape
// from them. stored_shapes.txt has what version 0.1.0 made of these, and is never written again.

#include <gtest/gtest.h>

#include <map>
#include <sstream>
#include <string>

#include "common/model/rotation.h"
#include "common/simd/instruction_set.h"
#include "tests/mesh_trials/accuracy.h"
#include "tests/support/paths.h"

namespace rigcast::mesh_ik {
namespace {

constexpr int kRecordedVertices = 12;

struct StoredShape {
  Examples examples;
  std::vector<Handle> handles;
  std::vector<double> weights;
};

// A rigid group, a free group and a single vertex.
StoredShape gripped_tube(const Tube& tube) {
  return {tube.examples({{0, 0, 2}, {0, 1.5, 0}, {3, 0.5, 0}}),
          {{.vertices = tube.ring(0), .rotation = rotation_from_vector({0.1, 0.2, 0})},
           {.vertices = tube.ring(tube.rings / 2), .position = {0.45, 0.1, -0.1}},
           {.vertices = {tube.rings * tube.sides - 1}, .position = {0.7, 0.5, -0.2}}},
          {0.2, 0.7, 0.5, -0.4}};
}

// Where the choice of each triangle's logarithm decides the shape.
StoredShape curled_tube(double turn_rad) {
  Examples examples = Tube{.rings = 161, .radius = 0.01}.examples({{8, 0, 0}});
  examples.shapes.push_back(bent(bent(examples.rest, {0, 1, 0}), {0, 0, turn_rad}));
  return {examples, {}, {0.3, 0.1, 0.6}};
}

// Two pieces, of which one has flipped and collapsed triangles, held by free groups alone.
StoredShape flawed_tube() {
  const Tube tube{.rings = 41};
  Examples examples = tube.examples({{0, 1, 3.6}, {1, 0, -1}});
  examples.triangles.middleCols(20 * 2 * tube.sides, 2 * tube.sides).setZero();
  examples.shapes[0].col(250).swap(examples.shapes[0].col(251));
  examples.shapes[0].col(300).swap(examples.shapes[0].col(308));
  for (const int vertex : tube.ring(30)) {
    examples.shapes[1].col(vertex) = examples.shapes[1].col(tube.ring(30)[0]);
  }
  return {examples,
          {{.vertices = tube.ring(0)}, {.vertices = tube.ring(40), .position = {0.6, 0.5, 0}}},
          {0.1, 0.5, 0.4}};
}

std::map<std::string, StoredShape> stored_shapes() {
  return {{"small", gripped_tube({})},
          {"large", gripped_tube({.rings = 240, .sides = 50})},
          {"past_half_a_turn", curled_tube(3.8)},
          {"past_a_whole_turn", curled_tube(9)},
          {"flawed", flawed_tube()},
          {"tentacle",
           {tentacle_examples(),
            {{.vertices = {0}, .position = {0.3, 0.45, 0.1}}, {.vertices = {1}}},
            {-0.6, 1.2, -0.3, 0.4, 0.1, 0.2}}}};
}

// The residual, the mean of the vertices, and some of them at even steps.
Eigen::VectorXd summary_of(const StoredShape& shape) {
  const Deformation rebuilt =
      Solver(make_example_space(shape.examples), shape.handles).blend(shape.handles, shape.weights);
  Eigen::VectorXd summary(4 + 3 * kRecordedVertices);
  summary.head<4>() << rebuilt.residual, rebuilt.vertices.rowwise().mean();
  for (int i = 0; i < kRecordedVertices; ++i) {
    summary.segment<3>(4 + 3 * i) =
        rebuilt.vertices.col((2 * i + 1) * rebuilt.vertices.cols() / (2 * kRecordedVertices));
  }
  return summary;
}

TEST(MeshStoredShapes, AreRebuiltAsRecordedWithEveryInstructionSet) {
  std::istringstream record(
      test::read_file(test::source_dir() / "tests/unit/common/mesh/stored_shapes.txt"));
  for (const auto& [name, shape] : stored_shapes()) {
    std::string recorded_name;
    Eigen::VectorXd recorded(4 + 3 * kRecordedVertices);
    record >> recorded_name;
    for (double& number : recorded) record >> number;
    ASSERT_TRUE(record && recorded_name == name) << name;
    for (const simd::InstructionSet& set : simd::instruction_sets()) {
      const simd::ScopedInstructionSet scope(set);
      EXPECT_LT((summary_of(shape) - recorded).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(), 1e-8)
          << name << " with " << set.name;
    }
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
