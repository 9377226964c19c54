#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

#include "common/model/mesh.h"

namespace rigcast::collision {

// What a connected piece of surface encloses.
enum class Shell : std::uint8_t {
  kOpen,        // Nothing: it has a rim.
  kOriented,    // What it winds round. Such shells may overlap, or make a cavity in another.
  kUnoriented,  // What lies behind an odd number of its triangles, since they face both ways.
};

// A mesh's triangles, with vertices at one place joined.
struct WeldedMesh {
  std::vector<Eigen::Vector3d> vertices;
  std::vector<std::array<int, 3>> triangles;
  std::vector<Shell> shell_of_triangle;
  std::vector<int> vertex_of_each_shell;
};

WeldedMesh weld(const Mesh& mesh);

}  // namespace rigcast::collision
