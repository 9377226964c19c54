#include <gtest/gtest.h>

#include "common/mesh/solver/fit.h"
#include "common/mesh/solver/kernels.h"
#include "common/simd/instruction_set.h"
#include "tests/mesh_trials/tube.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kNudge = 1e-5;
constexpr Tube kStubbyTube{.rings = 9, .sides = 5, .radius = 0.1};

// Their rotations share no axis, which is where the simple derivative of exp is wrong.
Examples crossed_examples() { return kStubbyTube.examples({{0, 0, 2}, {0, 1.5, 0}, {3, 0.5, 0}}); }

Eigen::VectorXd nudge(int example) { return kNudge * Eigen::VectorXd::Unit(3, example); }

// Pins alone, pins with a free group, and free groups alone.
std::vector<std::vector<Handle>> grips_on(const Vertices& shape) {
  const auto group = [&](int ring) {
    const std::vector<int> vertices = kStubbyTube.ring(ring);
    return Handle{.vertices = vertices, .position = shape(Eigen::all, vertices).rowwise().mean()};
  };
  std::vector<Handle> mixed = handles_at({0, 2}, shape);
  mixed.push_back(group(8));
  return {handles_at({0, 2, 44}, shape), mixed, {group(0), group(4), group(8)}};
}

// Taken apart into elements that each have three points and G = I, the load on an element's second
// and third point is its M.
Blocks separate_elements(const ExampleSpace& space) {
  Blocks blocks = space.blocks;
  int point = 0;
  for (ElementBlock& block : blocks.elements) {
    block.from_edges.fill({1, 0, 0, 1});
    for (std::array<int, 3>& corners : block.corners) {
      for (int& corner : corners) corner = point++;
    }
  }
  return blocks;
}

void expect_blend_derivatives(const Blocks& blocks, const Eigen::VectorXd& weights) {
  const int elements = kBlockSize * static_cast<int>(blocks.elements.size());
  const auto blends = [&](const Eigen::VectorXd& at) {
    Points load = Points::Zero(4, 3 * elements);
    blend_kernels().add_load(blocks, at.data(), load.data());
    return load;
  };
  Eigen::MatrixXd derivatives = Eigen::MatrixXd::Zero(4 * 3, 3 * elements);
  Eigen::Matrix3d products;
  blend_kernels().add_derivatives(blocks, weights.data(), derivatives.data(), products.data());
  for (int k = 0; k < 3; ++k) {
    const Points difference =
        (blends(weights + nudge(k)) - blends(weights - nudge(k))) / (2 * kNudge);
    const Points error = derivatives.middleRows<4>(4 * k) - difference;
    for (int element = 0; element < elements; ++element) {
      ASSERT_LT(error.middleCols<2>(3 * element + 1).norm(), 1e-9) << element;
    }
  }
}

TEST(MeshDerivatives, BlendMatchesFiniteDifferencesAtEveryAngle) {
  const Blocks blocks = separate_elements(*make_example_space(crossed_examples()));
  for (const simd::InstructionSet& set : simd::instruction_sets()) {
    const simd::ScopedInstructionSet scope(set);
    for (const double scale : {0.0, 1e-4, 1e-3, 0.3, 1.0, 2.5}) {
      SCOPED_TRACE(set.name + " at " + std::to_string(scale));
      expect_blend_derivatives(blocks, scale * Eigen::Vector3d(0.9, -0.7, 0.6));
    }
  }
}

TEST(MeshDerivatives, SlopeMatchesFiniteDifferences) {
  const Examples examples = crossed_examples();
  const Eigen::VectorXd weights = Eigen::Vector3d(0.5, -0.4, 0.3);
  for (const std::vector<Handle>& handles : grips_on(examples.shapes[1])) {
    const ConstrainedMesh mesh(make_example_space(examples), handles);
    const Targets targets = mesh.constraints().targets(mesh.space(), handles);
    const Eigen::VectorXd slope = fit_points(mesh, targets, weights).slope;
    for (int k = 0; k < 3; ++k) {
      const double rise = fit_points(mesh, targets, weights + nudge(k)).energy -
                          fit_points(mesh, targets, weights - nudge(k)).energy;
      EXPECT_NEAR(2 * slope[k], rise / (2 * kNudge), 1e-8);
    }
  }
}

// Gauss-Newton's Hessian is the true one where the energy is zero.
TEST(MeshDerivatives, CurvatureMatchesFiniteDifferencesAtAnExample) {
  const Examples examples = crossed_examples();
  const Eigen::VectorXd weights = Eigen::Vector3d(0, 1, 0);
  for (const std::vector<Handle>& handles : grips_on(examples.shapes[1])) {
    const ConstrainedMesh mesh(make_example_space(examples), handles);
    const Targets targets = mesh.constraints().targets(mesh.space(), handles);
    const Eigen::MatrixXd curvature = energy_curvature(mesh, weights);
    for (int k = 0; k < 3; ++k) {
      const Eigen::VectorXd rise = fit_points(mesh, targets, weights + nudge(k)).slope -
                                   fit_points(mesh, targets, weights - nudge(k)).slope;
      EXPECT_LT((curvature.col(k) - rise / (2 * kNudge)).norm(), 1e-6 * curvature.norm());
    }
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
