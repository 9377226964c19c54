#pragma once

#include <vector>

#include "common/mesh/solver/solver.h"

// Meshes whose right shapes are known, for the tests and the benchmark.
namespace rigcast::mesh_ik {

// Open at both ends, from x = 0 to 1, with its vertices ring after ring.
struct Tube {
  int rings = 21;
  int sides = 8;
  double radius = 0.05;

  // With an example for each turn; see bent().
  [[nodiscard]] Examples examples(const std::vector<Eigen::Vector3d>& turns_rad) const;
  [[nodiscard]] std::vector<int> ring(int index) const;
  [[nodiscard]] std::vector<int> ends() const;
};

// About z.
Eigen::Vector3d bend_of(double degrees);

// Bends and twists the x axis at a steady rate, so that at x = 1 it has made this turn.
Vertices bent(const Vertices& straight, const Eigen::Vector3d& turn_rad);

// Each example bends and twists the tube about one axis and then about another, so none is a blend
// of others.
Examples writhing_tube(const Tube& tube, int count);

// Each triangle in four, by the middles of its edges. The vertices keep their numbers.
Examples subdivided(const Examples& examples);

// A handle for each vertex, where `shape` has it.
std::vector<Handle> handles_at(const std::vector<int>& vertices, const Vertices& shape);

// From scratch, with those handles.
Deformation solve_for(const Examples& examples, const std::vector<int>& vertices,
                      const Vertices& shape);

// The greatest distance between matching vertices.
double farthest(const Vertices& a, const Vertices& b);

// The diagonal of the box around them.
double size_of(const Vertices& vertices);

}  // namespace rigcast::mesh_ik
