#include "common/mesh/solver/clusters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "common/mesh/examples/disjoint_sets.h"

namespace rigcast::mesh_ik {
namespace {

using Neighbour = Eigen::SparseMatrix<double>::InnerIterator;
using Corners = std::array<int, 3>;

// Seeds are this many of the mesh's own edges apart, so fingers keep more of them than a back does.
constexpr double kSpacingInEdges = 4;
// But on any mesh there is room for about this many, which keeps its low-detail parts from fading.
constexpr double kFewestClusters = 1000;
// A region of no more held points than this keeps them all.
constexpr int kSmallRegion = 16;
// How much the spacing widens for each unit of distance from a handle.
constexpr double kGrading = 0.5;
// How often a point may change its spacing, or its seed. Neither has to be exact, and the bound
// keeps the time linear on any mesh.
constexpr int kMostChanges = 16;

bool are_distinct(const Corners& corners) {
  return corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
}

// What the triangles say of each point. Ties are left out.
struct Surface {
  std::vector<int> piece;
  std::vector<double> edge;  // The side of a square with the point's share of the area.
  std::vector<bool> is_on_rim;
};

Surface surface_of(const ExampleSpace& space) {
  const int points = space.points();
  Surface surface{std::vector<int>(points), std::vector<double>(points), std::vector<bool>(points)};
  DisjointSets pieces(points);
  std::vector<int> triangles(points);
  for (const ElementBlock& block : space.blocks.elements) {
    for (const Corners& corners : block.corners) {
      if (!are_distinct(corners)) continue;
      const Eigen::Vector3d origin = space.rest_points.col(corners[0]);
      const Eigen::Vector3d a = space.rest_points.col(corners[1]) - origin;
      const double area = a.cross(space.rest_points.col(corners[2]) - origin).norm() / 2;
      for (const int point : corners) {
        pieces.join(corners[0], point);
        surface.edge[point] += area / 3;
        triangles[point] += 1;
      }
    }
  }
  for (int point = 0; point < points; ++point) {
    surface.piece[point] = pieces.find(point);
    surface.edge[point] = std::sqrt(surface.edge[point]);
    // A closed fan has as many neighbours as triangles.
    surface.is_on_rim[point] = space.stiffness.col(point).nonZeros() - 1 > triangles[point];
  }
  return surface;
}

double distance_between(const ExampleSpace& space, int a, int b) {
  return (space.rest_points.col(a) - space.rest_points.col(b)).norm();
}

// For each point, how many held points it is joined to through held points; 0 unless it is held.
std::vector<int> held_region_sizes(const ExampleSpace& space,
                                   const HandleConstraints& constraints) {
  std::vector<bool> is_held(space.points());
  for (const int point : constraints.pins()) is_held[point] = true;
  for (const std::vector<int>& group : constraints.free_groups()) {
    for (const int point : group) is_held[point] = true;
  }
  DisjointSets regions(space.points());
  for (int point = 0; point < space.points(); ++point) {
    if (!is_held[point]) continue;
    for (Neighbour it(space.stiffness, point); it; ++it) {
      if (is_held[it.index()]) regions.join(point, it.index());
    }
  }
  std::vector<int> sizes(space.points());
  for (int point = 0; point < space.points(); ++point) {
    if (is_held[point]) sizes[regions.find(point)] += 1;
  }
  for (int point = 0; point < space.points(); ++point) sizes[point] = sizes[regions.find(point)];
  return sizes;
}

// How far each point may be from its seed.
std::vector<double> seed_spacings(const ExampleSpace& space, const Surface& surface,
                                  const std::vector<int>& region_sizes) {
  const double widest = std::sqrt(space.area / kFewestClusters);
  std::vector<double> spacings(space.points());
  std::vector<int> narrowed;
  for (int point = 0; point < space.points(); ++point) {
    spacings[point] = std::min(widest, kSpacingInEdges * surface.edge[point]);
    const int size = region_sizes[point];
    if (size == 0) continue;
    const double edges = size <= kSmallRegion ? 0 : std::sqrt(1.0 * size / kSmallRegion);
    spacings[point] = std::min(spacings[point], edges * surface.edge[point]);
    narrowed.push_back(point);
  }
  std::vector<int> changes(space.points());
  for (std::size_t done = 0; done < narrowed.size();) {
    const int point = narrowed[done++];
    for (Neighbour it(space.stiffness, point); it; ++it) {
      const double graded = spacings[point] + kGrading * distance_between(space, point, it.index());
      if (graded >= spacings[it.index()] || ++changes[it.index()] > kMostChanges) continue;
      spacings[it.index()] = graded;
      narrowed.push_back(it.index());
    }
  }
  return spacings;
}

// Handles come first and then rims, so that the coarse mesh reaches as far as the fine one.
std::vector<int> seeding_order(const Surface& surface, const std::vector<int>& region_sizes) {
  std::vector<int> order(region_sizes.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rest = std::stable_partition(order.begin(), order.end(),
                                          [&](int point) { return region_sizes[point] > 0; });
  std::stable_partition(rest, order.end(), [&](int point) { return surface.is_on_rim[point]; });
  return order;
}

}  // namespace

// Poisson-disc sampling: a point that is too far from every seed becomes one, and takes the points
// round it that are nearer to it than to their own.
Clusters cluster_points(const ExampleSpace& space, const HandleConstraints& constraints) {
  const Surface surface = surface_of(space);
  const std::vector<int> region_sizes = held_region_sizes(space, constraints);
  const std::vector<double> spacings = seed_spacings(space, surface, region_sizes);
  Clusters clusters{.cluster_of_point = std::vector<int>(space.points())};
  std::vector<double> distances(space.points(), std::numeric_limits<double>::infinity());
  std::vector<int> changes(space.points());
  std::vector<int> taken;
  for (const int seed : seeding_order(surface, region_sizes)) {
    if (distances[seed] <= spacings[seed]) continue;
    distances[seed] = 0;
    taken.assign(1, seed);
    while (!taken.empty()) {
      const int point = taken.back();
      taken.pop_back();
      clusters.cluster_of_point[point] = static_cast<int>(clusters.seeds.size());
      for (Neighbour it(space.stiffness, point); it; ++it) {
        const int next = it.index();
        const double distance = distance_between(space, seed, next);
        if (distance >= distances[next] || distance > spacings[next]) continue;
        if (surface.piece[next] != surface.piece[seed] || ++changes[next] > kMostChanges) continue;
        distances[next] = distance;
        taken.push_back(next);
      }
    }
    clusters.seeds.push_back(seed);
  }
  return clusters;
}

Triangles cluster_triangles(const ExampleSpace& space, const Clusters& clusters) {
  std::vector<Corners> found;
  for (const ElementBlock& block : space.blocks.elements) {
    for (Corners corners : block.corners) {
      for (int& corner : corners) corner = clusters.cluster_of_point[corner];
      if (!are_distinct(corners)) continue;
      // The energy does not depend on which way a triangle faces.
      std::ranges::sort(corners);
      found.push_back(corners);
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  Triangles triangles(3, found.size());
  for (int i = 0; i < triangles.cols(); ++i) triangles.col(i) = Eigen::Vector3i(found[i].data());
  return triangles;
}

}  // namespace rigcast::mesh_ik
