#include "mesh_ik/blend.h"

#include <cmath>

namespace rigcast::mesh_ik {
namespace {

// a I + b [r]x + c r r^T, the form of every power series in [r]x.
Eigen::Matrix3d series_in(const Eigen::Vector3d& r, double a, double b, double c) {
  Eigen::Matrix3d skew;
  skew << 0, -r.z(), r.y(), r.z(), 0, -r.x(), -r.y(), r.x(), 0;
  return a * Eigen::Matrix3d::Identity() + b * skew + c * r * r.transpose();
}

}  // namespace

Blend::Blend(const ExampleSpace& space, int element, const Eigen::VectorXd& weights) {
  Feature sum = Feature::Zero();
  for (int i = 0; i < space.examples; ++i) {
    if (weights[i] != 0) sum += weights[i] * space.feature(element, i);
  }

  const Eigen::Vector3d r = sum.head<3>();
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
  rotation_ = series_in(r, 1 - second * squared, first, second);
  jacobian_ = series_in(r, first, second, third);
  gradient_ = rotation_ *
              (space.elements[element].gradient(space.rest_points) + Matrix32::Map(sum.data() + 3));
}

}  // namespace rigcast::mesh_ik
