#include <gmock/gmock.h>

#include <future>

#include "common/mesh/deformable.h"
#include "common/mesh/drape.h"
#include "common/mesh/solver_cache.h"
#include "tests/support/errors.h"

namespace rigcast::deform {
namespace {

// A flat square of two triangles, which share no drawn vertex and lie in separate primitives.
std::shared_ptr<const Mesh> split_square() {
  const std::vector<float> up{0, 0, 1, 0, 0, 1, 0, 0, 1};
  return std::make_shared<const Mesh>(
      Mesh{.primitives = {{.positions = {0, 0, 0, 1, 0, 0, 1, 1, 0},
                           .normals = up,
                           .indices = {0, 1, 2},
                           .file_vertices = {0, 1, 2}},
                          {.positions = {0, 0, 0, 1, 1, 0, 0, 1, 0},
                           .normals = up,
                           .indices = {0, 1, 2},
                           .file_vertices = {0, 2, 3}}},
           .examples = {{"rest", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}}}});
}

std::vector<mesh_ik::Handle> holding(int vertex, double x = 0) {
  return {{.vertices = {vertex}, .position = {x, 0, 0}}};
}

TEST(SolverCache, FactorsOnceForEachMeshAndSetOfHandles) {
  SolverCache cache;
  const auto mesh = split_square();
  const auto first = cache.solver(mesh, holding(0));
  EXPECT_NE(cache.solver(mesh, holding(1)), first);
  EXPECT_NE(cache.solver(split_square(), holding(0)), first);
  EXPECT_EQ(cache.solver(mesh, holding(0, 5)), first);
}

TEST(SolverCache, DropsTheOldestPastItsBudgetAndThoseOfMeshesThatAreGone) {
  SolverCache tight(1);
  const auto mesh = split_square();
  const std::weak_ptr<const mesh_ik::Solver> oldest = tight.solver(mesh, holding(0));
  EXPECT_FALSE(oldest.expired());
  tight.solver(mesh, holding(1));
  EXPECT_TRUE(oldest.expired());

  SolverCache roomy;
  const std::weak_ptr<const mesh_ik::Solver> orphan = roomy.solver(split_square(), holding(0));
  roomy.solver(mesh, holding(0));
  EXPECT_TRUE(orphan.expired());
}

TEST(SolverCache, OneMeshBeingPreparedDoesNotHoldUpAnother) {
  SolverCache cache;
  const auto slow = split_square();
  bool other_was_served = false;
  const auto meanwhile = [&] {
    other_was_served = std::async(std::launch::async, [&] {
                         return cache.solver(split_square(), holding(0)) != nullptr;
                       }).get();
    return true;
  };
  EXPECT_REFUSED(cache.solver(slow, holding(0), meanwhile), "cancelled");
  EXPECT_TRUE(other_was_served);
  EXPECT_NE(cache.solver(slow, holding(0)), nullptr);
}

TEST(Drape, NormalsFollowAFoldAndAgreeAcrossASeam) {
  const auto mesh = split_square();
  mesh_ik::Vertices folded = vertices_of(mesh->examples[0]);
  folded.col(3) << 0.5, 0.5, std::sqrt(0.5);
  const Mesh draped = Drape(*mesh).over(folded);
  const auto normal = [&](int primitive, std::size_t vertex) {
    return Eigen::Vector3f(&draped.primitives[primitive].normals[3 * vertex]);
  };
  const Eigen::Vector3f sideways = Eigen::Vector3f(1, -1, 0).normalized();
  EXPECT_TRUE(normal(0, 1).isApprox(Eigen::Vector3f::UnitZ()));
  EXPECT_TRUE(normal(1, 2).isApprox(sideways));
  EXPECT_TRUE(normal(0, 0).isApprox((sideways + Eigen::Vector3f::UnitZ()).normalized()));
  EXPECT_EQ(normal(0, 0), normal(1, 0));
  EXPECT_FALSE(draped.deformable());
}

TEST(DeformableMesh, MustAgreeWithItsExamples) {
  Mesh mesh = *split_square();
  validate(mesh);
  mesh.primitives[1].file_vertices[2] = 4;
  EXPECT_REFUSED(validate(mesh), "one of their 4 vertices");
  mesh.examples.push_back({"short", {0, 0, 0}});
  EXPECT_REFUSED(validate(mesh), "example 'short' has 3 numbers");
  mesh.examples.back() = mesh.examples.front();
  EXPECT_REFUSED(validate(mesh), "'rest'");
}

}  // namespace
}  // namespace rigcast::deform
