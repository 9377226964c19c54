#include "common/wire/mesh/deformation.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "rigcast/v1/watch_service.pb.h"

namespace rigcast::wire {
namespace {

mesh_ik::Handle read_mesh_handle(const Mesh& mesh, const v1::MeshHandle& given) {
  if (given.vertices().empty()) refuse("it needs at least one vertex");
  if (!given.has_position()) refuse("it needs a position");
  mesh_ik::Handle handle{.position = read(given.position(), "its position")};
  if (given.has_rotation()) handle.rotation = read(given.rotation(), "its rotation");
  for (const std::uint32_t vertex : given.vertices()) {
    if (vertex >= mesh.file_vertex_count()) {
      refuse("no vertex {}; the mesh has {}, counted from 0", vertex, mesh.file_vertex_count());
    }
    handle.vertices.push_back(static_cast<int>(vertex));
  }
  return handle;
}

}  // namespace

std::vector<mesh_ik::Handle> read_handles(const Mesh& mesh,
                                          const v1::MeshDeformation& deformation) {
  std::vector<mesh_ik::Handle> handles;
  std::unordered_map<std::uint32_t, const std::string*> holders;
  for (const v1::MeshHandle& given : deformation.handles()) {
    in_context("handle", given.name(), [&] {
      handles.push_back(read_mesh_handle(mesh, given));
      for (const std::uint32_t vertex : given.vertices()) {
        const auto [holder, fresh] = holders.try_emplace(vertex, &given.name());
        if (fresh) continue;
        if (holder->second == &given.name()) refuse("vertex {} is listed twice", vertex);
        refuse("vertex {} is also in handle '{}'; release one of the two, or move it by its name",
               vertex, *holder->second);
      }
    });
  }
  return handles;
}

v1::MeshDeformation rest_deformation(const deform::Deformable& mesh) {
  const std::vector<double> weights = deform::rest_weights(mesh.mesh());
  v1::MeshDeformation rest;
  rest.set_node(*mesh.name);
  rest.mutable_weights()->Assign(weights.begin(), weights.end());
  return rest;
}

// Spelled out because handles can hold so many vertices that reflection would slow a drag.
bool same_handle(const v1::MeshHandle& a, const v1::MeshHandle& b) {
  const auto target = [](const v1::MeshHandle& handle) {
    const v1::Vector3& position = handle.position();
    const v1::Quaternion& rotation = handle.rotation();
    return std::tuple(handle.has_position(), position.x(), position.y(), position.z(),
                      handle.has_rotation(), rotation.x(), rotation.y(), rotation.z(),
                      rotation.w());
  };
  return a.name() == b.name() && target(a) == target(b) &&
         std::ranges::equal(a.vertices(), b.vertices());
}

v1::MeshDeformation deformation_in(const v1::DeformationList& list,
                                   const deform::Deformable& mesh) {
  const auto found = std::ranges::find(list.meshes(), *mesh.name, &v1::MeshDeformation::node);
  return found != list.meshes().end() ? *found : rest_deformation(mesh);
}

bool is_at_rest(const v1::MeshDeformation& deformation) {
  const auto& weights = deformation.weights();
  return deformation.handles().empty() && !weights.empty() &&
         std::all_of(weights.begin() + 1, weights.end(), [](double weight) { return weight == 0; });
}

mesh_ik::Vertices read_vertices(const deform::Deformable& deformable,
                                const v1::MeshDeformation& deformation,
                                deform::SolverCache& solvers, const mesh_ik::Cancelled& cancelled) {
  if (is_at_rest(deformation)) return deform::vertices_of(deformable.mesh().examples.front());
  const std::vector<mesh_ik::Handle> handles = read_handles(deformable.mesh(), deformation);
  const std::vector<double> weights(deformation.weights().begin(), deformation.weights().end());
  return solvers.solver(deformable.asset->data, handles, cancelled)
      ->blend(handles, weights)
      .vertices;
}

void write(const mesh_ik::Vertices& vertices, google::protobuf::RepeatedField<float>& out) {
  out.Resize(static_cast<int>(vertices.size()), 0);
  Eigen::Matrix3Xf::Map(out.mutable_data(), 3, vertices.cols()) = vertices.cast<float>();
}

}  // namespace rigcast::wire
