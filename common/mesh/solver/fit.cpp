#include "common/mesh/solver/fit.h"

#include <algorithm>

namespace rigcast::mesh_ik {
namespace {

// Elements whose derivatives are multiplied out together, while they are in the cache.
constexpr int kElementsAtOnce = 64;

[[gnu::flatten]] Matrix32 error_of(const ExampleSpace& space, const Fit& fit, int element) {
  return space.elements[element].gradient(fit.points) - fit.blends[element].gradient();
}

// Each example's number for x, then y, then z, along one tangent and then the other.
[[gnu::flatten]] void write_derivatives(const ExampleSpace& space, const Fit& fit, int element,
                                        double* out) {
  const Blend blend = fit.blends[element];
  const int count = space.examples;
  for (int k = 0; k < count; ++k) {
    const Matrix32 derivative = blend.derivative(space.feature(element, k));
    for (int axis = 0; axis < 3; ++axis) {
      out[axis * count + k] = derivative(axis, 0);
      out[(3 + axis) * count + k] = derivative(axis, 1);
    }
  }
}

}  // namespace

Fit fit_points(const ConstrainedMesh& mesh, const Targets& targets,
               const Eigen::VectorXd& weights) {
  const ExampleSpace& space = mesh.space();
  Fit fit{.weights = weights};
  fit.blends.reserve(space.elements.size());
  Vertices load = Vertices::Zero(3, space.rest_points.cols());
  for (int i = 0; i < std::ssize(space.elements); ++i) {
    const Element& element = space.elements[i];
    const Matrix32& wanted = fit.blends.emplace_back(space, i, weights).gradient();
    for (int k = 0; k < 3; ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        load(axis, element.corners[k]) += wanted.row(axis).dot(element.from_corners.row(k));
      }
    }
  }
  fit.points = mesh.place(targets, std::move(load));
  for (int i = 0; i < std::ssize(space.elements); ++i) {
    fit.energy += error_of(space, fit, i).squaredNorm();
  }
  return fit;
}

// The points are at a minimum, so their own change adds nothing.
[[gnu::flatten]] Eigen::VectorXd energy_slope(const ExampleSpace& space, const Fit& fit) {
  Eigen::VectorXd slope = Eigen::VectorXd::Zero(space.examples);
  for (int i = 0; i < std::ssize(space.elements); ++i) {
    const Feature pull = fit.blends[i].pull_back(error_of(space, fit, i));
    for (int k = 0; k < space.examples; ++k) slope[k] -= pull.dot(space.feature(i, k));
  }
  return slope;
}

Eigen::MatrixXd energy_curvature(const ConstrainedMesh& mesh, const Fit& fit) {
  const ExampleSpace& space = mesh.space();
  const int count = space.examples;
  const int elements = static_cast<int>(space.elements.size());
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(count, count);
  Eigen::MatrixXd loads = Eigen::MatrixXd::Zero(3 * count, space.rest_points.cols());
  Eigen::MatrixXd derivatives;  // A row for each example, and six columns for each element.
  for (int first = 0; first < elements; first += kElementsAtOnce) {
    const int end = std::min(first + kElementsAtOnce, elements);
    derivatives.resize(count, 6 * (end - first));
    for (int i = first; i < end; ++i) {
      auto own = derivatives.middleCols<6>(6 * (i - first));
      write_derivatives(space, fit, i, own.data());
      const Element& element = space.elements[i];
      const auto by_tangent = Eigen::MatrixX2d::Map(own.data(), 3 * count, 2);
      for (int k = 0; k < 3; ++k) {
        loads.col(element.corners[k]) += element.from_corners(k, 0) * by_tangent.col(0) +
                                         element.from_corners(k, 1) * by_tangent.col(1);
      }
    }
    products.noalias() += derivatives * derivatives.transpose();
  }
  return products - mesh.followed_products(std::move(loads));
}

}  // namespace rigcast::mesh_ik
