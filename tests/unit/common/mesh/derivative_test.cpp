#include <gtest/gtest.h>

#include "common/mesh/solver/fit.h"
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

TEST(MeshDerivatives, BlendMatchesFiniteDifferencesAtEveryAngle) {
  const auto space = make_example_space(crossed_examples());
  for (const double scale : {0.0, 1e-4, 1e-3, 0.3, 1.0, 2.5}) {
    const Eigen::VectorXd weights = scale * Eigen::Vector3d(0.9, -0.7, 0.6);
    for (int element = 0; element < std::ssize(space->elements); ++element) {
      const Blend blend(*space, element, weights);
      for (int k = 0; k < 3; ++k) {
        const Matrix32 difference = (Blend(*space, element, weights + nudge(k)).gradient() -
                                     Blend(*space, element, weights - nudge(k)).gradient()) /
                                    (2 * kNudge);
        ASSERT_LT((blend.derivative(space->feature(element, k)) - difference).norm(), 1e-9)
            << scale;
      }
    }
  }
}

TEST(MeshDerivatives, SlopeMatchesFiniteDifferences) {
  const Examples examples = crossed_examples();
  const Eigen::VectorXd weights = Eigen::Vector3d(0.5, -0.4, 0.3);
  for (const std::vector<Handle>& handles : grips_on(examples.shapes[1])) {
    const ConstrainedMesh mesh(make_example_space(examples), handles);
    const Targets targets = mesh.constraints().targets(mesh.space(), handles);
    const Eigen::VectorXd slope = energy_slope(mesh.space(), fit_points(mesh, targets, weights));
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
    const Eigen::MatrixXd curvature = energy_curvature(mesh, fit_points(mesh, targets, weights));
    for (int k = 0; k < 3; ++k) {
      const Eigen::VectorXd rise =
          energy_slope(mesh.space(), fit_points(mesh, targets, weights + nudge(k))) -
          energy_slope(mesh.space(), fit_points(mesh, targets, weights - nudge(k)));
      EXPECT_LT((curvature.col(k) - rise / (2 * kNudge)).norm(), 1e-6 * curvature.norm());
    }
  }
}

}  // namespace
}  // namespace rigcast::mesh_ik
