#include "common/mesh/examples/blend.h"

#include <cmath>

namespace rigcast::mesh_ik {

[[gnu::flatten]] Blend::Blend(const ExampleSpace& space, int element,
                              const Eigen::VectorXd& weights) {
  Matrix32 stretch = space.elements[element].gradient(space.rest_points);
  Eigen::Vector3d r = Eigen::Vector3d::Zero();
  for (int i = 0; i < space.examples; ++i) {
    const double weight = weights[i];
    if (weight == 0) continue;
    const Feature feature = space.feature(element, i);
    stretch += weight * feature.stretch;
    r += weight * feature.logarithm;
  }

  const double squared = r.squaredNorm();
  // sin(t) / t, (1 - cos(t)) / t^2 and (t - sin(t)) / t^3, by their series where those would
  // cancel.
  double first = 1 - squared / 6;
  double second = 0.5 - squared / 24;
  double third = 1.0 / 6 - squared / 120;
  if (squared > 1e-6) {
    const double angle = std::sqrt(squared);
    first = std::sin(angle) / angle;
    second = (1 - std::cos(angle)) / squared;
    third = (1 - first) / squared;
  }
  r_ = r;
  rotation_ = {1 - second * squared, first, second};
  jacobian_ = {first, second, third};
  gradient_ = rotation_.times(r, stretch);
}

}  // namespace rigcast::mesh_ik
