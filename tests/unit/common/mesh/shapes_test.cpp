// Examples and meshes that are awkward in the ways that real ones are.

#include <gtest/gtest.h>

#include <numeric>

#include "tests/mesh_trials/tube.h"

namespace rigcast::mesh_ik {
namespace {

Vertices blended(const Examples& examples, const std::vector<double>& weights) {
  return Solver(make_example_space(examples), {}).blend({}, weights).vertices;
}

// Appends straight vertices and their triangles to a bar whose one example is bent by 90 degrees.
void add_piece(const Vertices& straight, const Triangles& triangles, Examples& bar) {
  bar.triangles.conservativeResize(3, bar.triangles.cols() + triangles.cols());
  bar.triangles.rightCols(triangles.cols()) = triangles.array() + static_cast<int>(bar.rest.cols());
  bar.rest.conservativeResize(3, bar.rest.cols() + straight.cols());
  bar.rest.rightCols(straight.cols()) = straight;
  bar.shapes = {bent(bar.rest, bend_of(90))};
}

void add_triangle(const Eigen::Vector3i& corners, Examples& examples) {
  examples.triangles.conservativeResize(3, examples.triangles.cols() + 1);
  examples.triangles.rightCols<1>() = corners;
}

double error_at_150_degrees(const Examples& bar, const std::vector<int>& held = Tube().ends()) {
  const Vertices wanted = bent(bar.rest, bend_of(150));
  return farthest(solve_for(bar, held, wanted).vertices, wanted);
}

TEST(MeshRotations, HalfOfACurlPastHalfATurnIsHalfTheCurl) {
  const Tube tube{.rings = 81, .radius = 0.01};
  for (const double degrees : {179, 180, 181, 270, 360, 400, 800}) {
    const Examples examples = tube.examples({bend_of(degrees)});
    EXPECT_LT(farthest(blended(examples, {0.5, 0.5}), bent(examples.rest, bend_of(degrees / 2))),
              0.002)
        << degrees;
  }
}

TEST(MeshRotations, TwistPastAWholeTurnDoesNotTear) {
  for (const double radius : {0.05, 0.01}) {
    const Examples examples = Tube{.rings = 81, .radius = radius}.examples({{8, 0, 0}});
    EXPECT_LT(farthest(blended(examples, {0.5, 0.5}), bent(examples.rest, {4, 0, 0})), radius / 5);
  }
}

TEST(MeshRotations, CurlThatLeavesItsPlaneBlendsWithLittleStrain) {
  Examples examples = Tube{.rings = 161, .radius = 0.01}.examples({});
  examples.shapes = {bent(bent(examples.rest, {0, 1, 0}), {0, 0, 9})};
  const Solver solver(make_example_space(examples), {});
  EXPECT_LT(solver.blend({}, std::vector{0.5, 0.5}).residual, 0.02);
}

TEST(MeshRotations, CurlIsCountedFromItsStillEndWhateverTheNumbering) {
  Examples examples = Tube{.rings = 81, .radius = 0.01}.examples({bend_of(360)});
  examples.triangles = examples.triangles.rowwise().reverse().eval();
  EXPECT_LT(farthest(blended(examples, {0.5, 0.5}), bent(examples.rest, bend_of(180))), 2e-4);
}

TEST(MeshRotations, RigidHalfTurnHasOneDirectionThroughout) {
  Examples examples = Tube().examples({});
  examples.shapes = {Eigen::Vector3d(-1, -1, 1).asDiagonal() * examples.rest};
  const Solver solver(make_example_space(examples), {});
  EXPECT_LT(solver.blend({}, std::vector{0.5, 0.5}).residual, 1e-12);
}

TEST(MeshExamples, DependentOnesGiveTheSameShapeWithSmallWeights) {
  const Tube tube;
  const Examples examples = tube.examples({bend_of(90), bend_of(90), bend_of(0), bend_of(90.0001)});
  const Vertices wanted = bent(examples.rest, bend_of(150));
  const Deformation answer = solve_for(examples, tube.ends(), wanted);
  EXPECT_LT(farthest(answer.vertices, wanted), 4e-4);
  EXPECT_TRUE(answer.converged);
  for (const double weight : answer.weights) EXPECT_LT(std::abs(weight), 3);
}

TEST(MeshExamples, NearlyDependentOnesGiveTheSameShape) {
  const Examples bar = Tube().examples({bend_of(90), bend_of(45), bend_of(30), bend_of(89)});
  EXPECT_LT(error_at_150_degrees(bar), 4e-5);
}

TEST(MeshExamples, CollapsedAndMirroredOnesAreReproduced) {
  const Tube tube;
  Examples examples = tube.examples({bend_of(60)});
  for (const int vertex : tube.ring(10)) {
    examples.shapes[0].col(vertex) = examples.shapes[0].col(tube.ring(10)[0]);
  }
  examples.shapes.emplace_back(Eigen::Vector3d(1, 1, -1).asDiagonal() * examples.rest);
  examples.shapes.emplace_back(Vertices::Zero(3, examples.rest.cols()));
  for (std::size_t i = 0; i < examples.shapes.size(); ++i) {
    std::vector<double> weights(4);
    weights[i + 1] = 1;
    EXPECT_LT(farthest(blended(examples, weights), examples.shapes[i]), 1e-7) << i;
  }
}

TEST(MeshFlaws, DegenerateTrianglesDoNoHarm) {
  Examples bar = Tube().examples({});
  const int middle = static_cast<int>(bar.rest.cols());
  add_piece((bar.rest.col(80) + bar.rest.col(88)) / 2, Triangles(3, 0), bar);
  add_triangle({80, middle, 88}, bar);  // A sliver, and all that holds its middle vertex.
  add_triangle({5, 5, 6}, bar);
  add_triangle({7, 7, 7}, bar);
  add_triangle(bar.triangles.col(40).eval(), bar);
  EXPECT_LT(error_at_150_degrees(bar), 4e-4);
}

TEST(MeshFlaws, SoupOfTrianglesStaysClosed) {
  const Examples whole = Tube().examples({bend_of(90)});
  const std::vector<int> origins(whole.triangles.data(),
                                 whole.triangles.data() + whole.triangles.size());
  Examples soup{.rest = whole.rest(Eigen::all, origins),
                .triangles = whole.triangles,
                .shapes = {whole.shapes[0](Eigen::all, origins)}};
  std::iota(soup.triangles.data(), soup.triangles.data() + soup.triangles.size(), 0);
  for (int i = 0; i < soup.rest.cols(); ++i) soup.rest(i % 3, i) += 1e-7 * (i % 4);

  // No blend has this shape, so nothing but welding keeps the copies together.
  const Vertices pulled = bent(whole.rest, {1, 1, 1});
  const int last = static_cast<int>(origins.size()) - 1;
  const Vertices expected = solve_for(whole, {origins[0], origins[last]}, pulled).vertices;
  const Vertices found = solve_for(soup, {0, last}, pulled(Eigen::all, origins)).vertices;
  EXPECT_LT(farthest(found, expected(Eigen::all, origins)), 2e-7);
}

TEST(MeshFlaws, VerticesThatPartInAnExampleAreNotWelded) {
  Examples jaws{.rest = Vertices(3, 6), .triangles = Triangles(3, 2)};
  jaws.rest << 0, 0, 1, 0, 0, 1,  //
      0, 1, 0, 0, 1, 0,           //
      0, 0, 0, 0, 0, 0;
  jaws.triangles << 0, 3, 1, 4, 2, 5;
  jaws.shapes = {jaws.rest};
  jaws.shapes[0].col(5) << 0, 0, 1;
  const Vertices half_open = blended(jaws, {0.5, 0.5});
  EXPECT_LT((half_open.col(2) - Eigen::Vector3d(1, 0, 0)).norm(), 1e-7);
  EXPECT_LT((half_open.col(5) - Eigen::Vector3d(1, 0, 1).normalized()).norm(), 1e-7);
}

TEST(MeshPieces, ThoseWithoutAHandleAndUnusedVerticesRideAlong) {
  Examples bar = Tube().examples({});
  const Examples bead = Tube{.rings = 3, .sides = 4, .radius = 0.2}.examples({});
  for (const double x : {0.2, 0.5, 0.9}) {
    add_piece((0.05 * bead.rest).colwise() + Eigen::Vector3d(x, 0.08, 0), bead.triangles, bar);
  }
  add_piece(Eigen::Vector3d(0.7, 0, 0.07), Triangles(3, 0), bar);
  EXPECT_LT(error_at_150_degrees(bar), 4e-4);
}

TEST(MeshPieces, OneHandleOnEachOfTwoStillFindsTheWeights) {
  const Examples link = Tube{.rings = 5}.examples({});
  Examples chain;
  for (const int place : {3, 0, 4, 1, 2}) {
    Vertices straight = link.rest;
    straight.row(0) = 0.19 * straight.row(0).array() + 0.2 * place;
    add_piece(straight, link.triangles, chain);
  }
  const int each = static_cast<int>(link.rest.cols());
  EXPECT_LT(error_at_150_degrees(chain, {each, 3 * each - 1}), 0.006);
}

TEST(MeshUnits, AnswerIsTheSameAtAnyScaleAndPlace) {
  const Tube tube;
  const Examples unit = tube.examples({bend_of(90), {0, 1, 0}});
  const Vertices pulled = bent(unit.rest, {0.3, 0.8, 1});
  const Vertices expected = solve_for(unit, tube.ends(), pulled).vertices;
  for (const double scale : {1e-6, 1e6}) {
    const auto moved = [&](const Vertices& shape) -> Vertices {
      return scale * (shape.array() + 1000);
    };
    const Examples other{
        moved(unit.rest), unit.triangles, {moved(unit.shapes[0]), moved(unit.shapes[1])}};
    EXPECT_LT(farthest(solve_for(other, tube.ends(), moved(pulled)).vertices, moved(expected)),
              2e-9 * scale);
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
