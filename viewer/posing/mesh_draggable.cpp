#include "viewer/posing/mesh_draggable.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/mesh/deformable.h"
#include "common/wire/geometry.h"
#include "common/wire/mesh/deformation.h"

namespace rigcast::viewer {
namespace {

Eigen::Vector3d position_of(const v1::MeshHandle& handle) {
  return {handle.position().x(), handle.position().y(), handle.position().z()};
}

Eigen::Affine3d world_from_mesh(const PosedScene& scene, const deform::Deformable& mesh) {
  return scene.world_from_node[mesh.node] * mesh.shape->node_from_shape;
}

Draggable draggable_on_mesh(const PosedScene& scene, const deform::Deformable& mesh,
                            MeshDraggable held) {
  const Eigen::Affine3d placement = world_from_mesh(scene, mesh);
  held.node = *mesh.name;
  held.mesh_from_world = placement.linear().inverse();
  // A mesh that is scaled flat has no coordinates for a shift.
  if (!held.mesh_from_world.allFinite()) held.mesh_from_world.setZero();
  const Eigen::Vector3d origin = placement * held.position;
  return {.handle = {.origin = origin}, .node = mesh.node, .mesh = std::move(held)};
}

MeshDraggable hold_existing(const v1::MeshDeformation& deformation, const v1::MeshHandle& handle) {
  return {.name = handle.name(),
          .position = position_of(handle),
          .alone = deformation.handles_size() == 1 && !handle.has_rotation(),
          .group = handle.vertices_size() > 1};
}

// Vertices that lie together at rest, as along a seam, are one point to the solver.
bool holds_point(const Mesh& mesh, const v1::MeshHandle& handle, std::uint32_t vertex) {
  const auto at_rest = [&](std::size_t at) {
    return Eigen::Vector3f::Map(&mesh.examples.front().positions[3 * at]);
  };
  return std::ranges::any_of(handle.vertices(),
                             [&](std::uint32_t held) { return at_rest(held) == at_rest(vertex); });
}

std::string unused_handle_name(const v1::MeshDeformation& deformation, std::uint32_t vertex) {
  const auto& handles = deformation.handles();
  std::string name = fmt::to_string(vertex);
  for (int i = 2; std::ranges::find(handles, name, &v1::MeshHandle::name) != handles.end(); ++i) {
    name = fmt::format("{}_{}", vertex, i);
  }
  return name;
}

v1::MeshProblem keeping_handles(const std::string& node) {
  v1::MeshProblem problem;
  problem.set_node(node);
  problem.set_keep_handles(true);
  problem.set_local(true);
  return problem;
}

}  // namespace

std::vector<Draggable> mesh_draggables(const PosedScene& scene,
                                       const v1::DeformationList& deformations) {
  std::vector<Draggable> draggables;
  for (const v1::MeshDeformation& deformation : deformations.meshes()) {
    const int node = scene.skeleton->node_index.find(deformation.node());
    const auto mesh = node < 0 ? std::nullopt : deform::deformable_at(*scene.skeleton, node);
    if (!mesh) continue;
    for (const v1::MeshHandle& handle : deformation.handles()) {
      draggables.push_back(draggable_on_mesh(scene, *mesh, hold_existing(deformation, handle)));
    }
  }
  return draggables;
}

std::optional<Draggable> surface_draggable(const PosedScene& scene,
                                           const v1::DeformationList& deformations,
                                           const Hit& hit) {
  const Primitive& drawn = *hit.triangle.surface->triangles;
  const auto mesh = deform::deformable_at(*scene.skeleton, hit.triangle.node);
  if (!mesh || drawn.file_vertices.empty()) return std::nullopt;

  const auto position = [&](std::size_t corner) -> Eigen::Vector3d {
    return Eigen::Vector3f::Map(&drawn.positions[3 * corner]).cast<double>();
  };
  const Eigen::Affine3d placement = world_from_mesh(scene, *mesh);
  const std::uint32_t nearest = std::ranges::min(hit.triangle.vertices, {}, [&](std::uint32_t at) {
    return (placement * position(at) - hit.point).norm();
  });
  const std::uint32_t vertex = drawn.file_vertices[nearest];
  const v1::MeshDeformation deformation = wire::deformation_in(deformations, *mesh);
  for (const v1::MeshHandle& handle : deformation.handles()) {
    if (holds_point(mesh->mesh(), handle, vertex)) {
      return draggable_on_mesh(scene, *mesh, hold_existing(deformation, handle));
    }
  }
  return draggable_on_mesh(scene, *mesh,
                           {.name = unused_handle_name(deformation, vertex),
                            .position = position(nearest),
                            .new_vertex = vertex,
                            .alone = deformation.handles().empty()});
}

v1::MeshProblem move_handle(const MeshDraggable& draggable, const Eigen::Vector3d& shift) {
  v1::MeshProblem problem = keeping_handles(draggable.node);
  v1::MeshHandle& handle = *problem.add_handles();
  handle.set_name(draggable.name);
  if (draggable.new_vertex) handle.add_vertices(*draggable.new_vertex);
  wire::write(Eigen::Vector3d(draggable.position + draggable.mesh_from_world * shift),
              *handle.mutable_position());
  return problem;
}

v1::MeshProblem add_handle(const MeshDraggable& draggable,
                           const v1::DeformationList& deformations) {
  v1::MeshProblem problem = move_handle(draggable, Eigen::Vector3d::Zero());
  for (const v1::MeshDeformation& deformation : deformations.meshes()) {
    if (deformation.node() == draggable.node) *problem.mutable_weights() = deformation.weights();
  }
  return problem;
}

v1::MeshProblem remove_handle(const std::string& node, const std::string& handle) {
  v1::MeshProblem problem = keeping_handles(node);
  problem.add_release(handle);
  return problem;
}

v1::MeshProblem set_example_weight(const v1::MeshDeformation& deformation, int example,
                                   double weight) {
  v1::MeshProblem problem = keeping_handles(deformation.node());
  auto& weights = *problem.mutable_weights() = deformation.weights();
  weights[example] = weight;
  weights[0] = 1 - std::accumulate(weights.begin() + 1, weights.end(), 0.0);
  return problem;
}

bool MovingHandleDetector::follow(const v1::DeformationList& deformations,
                                  const v1::DragList& drags, const MeshDraggable* own) {
  Places places;
  for (const v1::MeshDeformation& deformation : deformations.meshes()) {
    for (const v1::MeshHandle& handle : deformation.handles()) {
      const std::pair key(deformation.node(), handle.name());
      places[key] = position_of(handle);
      const auto before = places_.find(key);
      const bool moved = before == places_.end() || before->second != places[key];
      const bool ours = own != nullptr && key == std::pair(own->node, own->name);
      if (moved && !ours) moving_[deformation.node()] = handle.name();
    }
  }
  std::erase_if(moving_, [&](const auto& entry) {
    return std::ranges::none_of(drags.drags(), [&](const v1::DragList::Drag& drag) {
      return std::ranges::count(drag.meshes(), entry.first) > 0;
    });
  });
  places_.swap(places);
  return places_ != places;
}

bool MovingHandleDetector::moving(const MeshDraggable& draggable) const {
  const auto found = moving_.find(draggable.node);
  return found != moving_.end() && found->second == draggable.name;
}

}  // namespace rigcast::viewer
