#include "common/collision/geometry/welding.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace rigcast::collision {
namespace {

void join_vertices(const Mesh& mesh, WeldedMesh& welded) {
  std::vector<std::pair<std::array<float, 3>, std::size_t>> corners;
  for (const Primitive& primitive : mesh.primitives) {
    for (const std::size_t index : primitive.indices) {
      const float* at = &primitive.positions[3 * index];
      corners.push_back({{at[0], at[1], at[2]}, corners.size()});
    }
  }
  std::ranges::sort(corners);
  welded.triangles.resize(corners.size() / 3);
  for (const auto& [place, corner] : corners) {
    const Eigen::Vector3d vertex(place[0], place[1], place[2]);
    if (welded.vertices.empty() || welded.vertices.back() != vertex)
      welded.vertices.push_back(vertex);
    welded.triangles[corner / 3].at(corner % 3) = static_cast<int>(welded.vertices.size()) - 1;
  }
}

// Disjoint sets of indices.
class Partition {
 public:
  explicit Partition(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }
  int root(int index) {
    while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
    return index;
  }
  void join(int a, int b) { parents_[root(a)] = root(b); }

 private:
  std::vector<int> parents_;
};

struct HalfEdge {
  std::pair<int, int> ends;  // The lower vertex first.
  int sign = 0;              // Whether its triangle runs that way.
  int triangle = 0;
};

// In runs that share their ends.
std::vector<HalfEdge> sorted_half_edges(const WeldedMesh& welded) {
  std::vector<HalfEdge> edges;
  for (int triangle = 0; triangle < std::ssize(welded.triangles); ++triangle) {
    for (int side = 0; side < 3; ++side) {
      const int from = welded.triangles[triangle].at(side);
      const int to = welded.triangles[triangle].at((side + 1) % 3);
      if (from != to) edges.push_back({std::minmax(from, to), from < to ? 1 : -1, triangle});
    }
  }
  std::ranges::sort(edges, {}, &HalfEdge::ends);
  return edges;
}

// A shell is the triangles that edges join. It is closed if each edge has an even number of them.
void find_shells(WeldedMesh& welded) {
  const std::vector<HalfEdge> edges = sorted_half_edges(welded);
  Partition shells(welded.triangles.size());
  std::vector<std::pair<int, Shell>> faults;
  for (auto run = edges.begin(); run != edges.end();) {
    const HalfEdge& first = *run;
    int count = 0;
    int balance = 0;
    for (; run != edges.end() && run->ends == first.ends; ++run, ++count) {
      balance += run->sign;
      shells.join(run->triangle, first.triangle);
    }
    if (balance != 0) {
      faults.emplace_back(first.triangle, count % 2 == 0 ? Shell::kUnoriented : Shell::kOpen);
    }
  }
  std::vector<Shell> of_root(welded.triangles.size(), Shell::kOriented);
  for (const auto& [triangle, fault] : faults) {
    Shell& shell = of_root[shells.root(triangle)];
    if (shell != Shell::kOpen) shell = fault;
  }
  for (int triangle = 0; triangle < std::ssize(welded.triangles); ++triangle) {
    const int root = shells.root(triangle);
    welded.shell_of_triangle.push_back(of_root[root]);
    if (root == triangle) welded.vertex_of_each_shell.push_back(welded.triangles[root][0]);
  }
}

}  // namespace

WeldedMesh weld(const Mesh& mesh) {
  WeldedMesh welded;
  join_vertices(mesh, welded);
  find_shells(welded);
  return welded;
}

}  // namespace rigcast::collision
