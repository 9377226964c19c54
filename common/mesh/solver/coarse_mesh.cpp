#include "common/mesh/solver/coarse_mesh.h"

#include "common/base/error.h"
#include "common/mesh/solver/clusters.h"

namespace rigcast::mesh_ik {
namespace {

constexpr int kFewestPointsToCoarsen = 8000;
constexpr int kLeastReduction = 4;  // Of the number of points.

Examples coarse_examples(const ExampleSpace& space, const Clusters& clusters) {
  Examples examples{.rest = space.rest_points(Eigen::all, clusters.seeds),
                    .triangles = cluster_triangles(space, clusters)};
  examples.shapes.reserve(space.offsets.size());
  for (const Eigen::Matrix3Xf& offsets : space.offsets) {
    examples.shapes.emplace_back(examples.rest +
                                 offsets(Eigen::all, clusters.seeds).cast<double>());
  }
  return examples;
}

// A pin stays only if it is a seed. A free group holds its points' seeds instead of them.
std::shared_ptr<const CoarseMesh> coarse_mesh_of(const ConstrainedMesh& fine,
                                                 const Clusters& clusters) {
  const HandleConstraints& constraints = fine.constraints();
  std::vector<Handle> handles;
  std::vector<int> fine_pins;
  for (int pin = 0; pin < std::ssize(constraints.pins()); ++pin) {
    const int point = constraints.pins()[pin];
    const int cluster = clusters.cluster_of_point[point];
    if (clusters.seeds[cluster] != point) continue;
    handles.push_back({.vertices = {cluster}});
    fine_pins.push_back(pin);
  }
  for (const std::vector<int>& group : constraints.free_groups()) {
    handles.push_back({.vertices = group});
    for (int& point : handles.back().vertices) point = clusters.cluster_of_point[point];
  }
  ConstrainedMesh mesh(make_example_space(coarse_examples(fine.space(), clusters)), handles);
  if (mesh.constraints().pins().size() != fine_pins.size() ||
      mesh.constraints().free_groups().size() != constraints.free_groups().size()) {
    return nullptr;
  }
  return std::make_shared<const CoarseMesh>(CoarseMesh{std::move(mesh), std::move(fine_pins)});
}

}  // namespace

Targets CoarseMesh::targets(const Targets& fine) const {
  return {.pins = fine.pins(Eigen::all, fine_pins), .group_means = fine.group_means};
}

std::size_t CoarseMesh::byte_size() const {
  return mesh.byte_size() + mesh_ik::byte_size(mesh.space());
}

std::shared_ptr<const CoarseMesh> coarsen(const ConstrainedMesh& fine) {
  const ExampleSpace& space = fine.space();
  if (space.points() < kFewestPointsToCoarsen || space.examples() == 0 ||
      fine.constraints().empty()) {
    return nullptr;
  }
  const Clusters clusters = cluster_points(space, fine.constraints());
  if (kLeastReduction * std::ssize(clusters.seeds) > space.points()) return nullptr;
  try {
    return coarse_mesh_of(fine, clusters);
  } catch (const Error&) {
    // Two groups may have come to hold the same seeds, or no triangle may be left. The fine mesh
    // has no such fault, and is searched by itself.
    return nullptr;
  }
}

}  // namespace rigcast::mesh_ik
