#pragma once

#include <Eigen/Core>
#include <cmath>
#include <compare>

// What checks and solves say of collisions.
namespace rigcast::collision {

// Two solids, as indices into a Scene. The first can move.
struct Pair {
  int solid = 0;
  int other = 0;

  auto operator<=>(const Pair&) const = default;
};

// Where two sets are nearest or, if they overlap, deepest in each other.
struct Separation {
  double distance = HUGE_VAL;  // Below 0, it is the depth.
  Eigen::Vector3d point_on_a = Eigen::Vector3d::Zero();
  Eigen::Vector3d point_on_b = Eigen::Vector3d::Zero();
  Eigen::Vector3d normal = Eigen::Vector3d::UnitZ();  // Moving `a` this way parts them.

  [[nodiscard]] Separation swapped() const { return {distance, point_on_b, point_on_a, -normal}; }
};

// Two things that collide or are near. `separation` is in the world, with the node as its `a`.
struct Contact {
  int node = 0;
  int other_node = -1;  // -1 if the other is an obstacle.
  int obstacle = -1;
  Separation separation;
};

}  // namespace rigcast::collision
