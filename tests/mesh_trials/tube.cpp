#include "tests/mesh_trials/tube.h"

#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "common/model/rotation.h"

namespace rigcast::mesh_ik {

Examples Tube::examples(const std::vector<Eigen::Vector3d>& turns_rad) const {
  Examples result{.rest = Vertices(3, rings * sides),
                  .triangles = Triangles(3, 2 * (rings - 1) * sides)};
  for (int i = 0; i < rings; ++i) {
    for (int side = 0; side < sides; ++side) {
      const double angle_rad = 2 * std::numbers::pi * side / sides;
      const int here = i * sides + side;
      const int beside = i * sides + (side + 1) % sides;
      result.rest.col(here) << i / (rings - 1.0), radius * std::cos(angle_rad),
          radius * std::sin(angle_rad);
      if (i + 1 == rings) continue;
      result.triangles.col(2 * here) << here, beside, beside + sides;
      result.triangles.col(2 * here + 1) << here, beside + sides, here + sides;
    }
  }
  for (const Eigen::Vector3d& turn_rad : turns_rad) {
    result.shapes.push_back(bent(result.rest, turn_rad));
  }
  return result;
}

std::vector<int> Tube::ring(int index) const {
  std::vector<int> vertices(sides);
  std::iota(vertices.begin(), vertices.end(), index * sides);
  return vertices;
}

std::vector<int> Tube::ends() const {
  std::vector<int> vertices = ring(0);
  for (const int vertex : ring(rings - 1)) vertices.push_back(vertex);
  return vertices;
}

Eigen::Vector3d bend_of(double degrees) { return {0, 0, degrees * std::numbers::pi / 180}; }

Vertices bent(const Vertices& straight, const Eigen::Vector3d& turn_rad) {
  const double rate = turn_rad.norm();
  if (rate == 0) return straight;
  const Eigen::Vector3d axis = turn_rad / rate;
  const Eigen::Vector3d along = axis.x() * axis;
  const Eigen::Vector3d across = Eigen::Vector3d::UnitX() - along;
  Vertices result(3, straight.cols());
  for (int i = 0; i < straight.cols(); ++i) {
    const double x = straight(0, i);
    const Eigen::Vector3d helix =
        x * along +
        (std::sin(rate * x) * across + (1 - std::cos(rate * x)) * axis.cross(across)) / rate;
    result.col(i) = helix + rotation_from_vector(x * turn_rad) *
                                Eigen::Vector3d(0, straight(1, i), straight(2, i));
  }
  return result;
}

Examples writhing_tube(const Tube& tube, int count) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto any_turn = [&] {
    Eigen::Vector3d turn_rad;
    for (double& entry : turn_rad) entry = uniform(random);
    return turn_rad;
  };
  Examples examples = tube.examples({});
  for (int i = 0; i < count; ++i) {
    const Vertices once = bent(examples.rest, any_turn());
    examples.shapes.push_back(bent(once, 1.5 * any_turn()));
  }
  return examples;
}

Examples subdivided(const Examples& examples) {
  const int count = static_cast<int>(examples.rest.cols());
  std::map<std::pair<int, int>, int> middles;
  const auto middle = [&](int a, int b) {
    return middles.emplace(std::minmax(a, b), count + std::ssize(middles)).first->second;
  };
  Examples finer{.triangles = Triangles(3, 4 * examples.triangles.cols())};
  for (int i = 0; i < examples.triangles.cols(); ++i) {
    const Eigen::Vector3i corners = examples.triangles.col(i);
    Eigen::Vector3i inner;
    for (int k = 0; k < 3; ++k) inner[k] = middle(corners[k], corners[(k + 1) % 3]);
    for (int k = 0; k < 3; ++k) {
      finer.triangles.col(4 * i + k) << corners[k], inner[k], inner[(k + 2) % 3];
    }
    finer.triangles.col(4 * i + 3) = inner;
  }
  const auto with_middles = [&](Vertices shape) {
    shape.conservativeResize(3, count + std::ssize(middles));
    for (const auto& [ends, vertex] : middles) {
      shape.col(vertex) = (shape.col(ends.first) + shape.col(ends.second)) / 2;
    }
    return shape;
  };
  finer.rest = with_middles(examples.rest);
  finer.shapes.reserve(examples.shapes.size());
  for (const Vertices& shape : examples.shapes) finer.shapes.push_back(with_middles(shape));
  return finer;
}

std::vector<Handle> handles_at(const std::vector<int>& vertices, const Vertices& shape) {
  std::vector<Handle> handles;
  handles.reserve(vertices.size());
  for (const int vertex : vertices) {
    handles.push_back({.vertices = {vertex}, .position = shape.col(vertex)});
  }
  return handles;
}

Deformation solve_for(const Examples& examples, const std::vector<int>& vertices,
                      const Vertices& shape) {
  const std::vector<Handle> handles = handles_at(vertices, shape);
  return Solver(make_example_space(examples), handles).solve(handles);
}

double farthest(const Vertices& a, const Vertices& b) {
  return (a - b).colwise().norm().maxCoeff<Eigen::PropagateNaN>();
}

double size_of(const Vertices& vertices) {
  return (vertices.rowwise().maxCoeff() - vertices.rowwise().minCoeff()).norm();
}

}  // namespace rigcast::mesh_ik
