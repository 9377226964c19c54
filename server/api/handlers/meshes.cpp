#include <utility>
#include <vector>

#include "common/wire/geometry.h"
#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/operations/mesh_posing.h"

namespace rigcast::api {
namespace {

v1::MeshInfo mesh_info(const deform::Deformable& mesh) {
  v1::MeshInfo info;
  info.set_node(*mesh.name);
  info.set_hash(mesh.asset->hash);
  info.set_vertex_count(mesh.mesh().file_vertex_count());
  info.set_triangle_count(deform::triangle_count(mesh.mesh()));
  for (const MeshExample& example : mesh.mesh().examples) info.add_examples(example.name);
  wire::write(mesh.shape->node_from_shape, *info.mutable_transform());
  return info;
}

}  // namespace

void list_meshes(const Call& /*call*/, const state::Snapshot& now,
                 const v1::ListMeshesRequest& request, v1::ListMeshesResponse& response) {
  const std::vector<deform::Deformable> meshes = deform::deformables(now.skeleton());
  fill_page(request, response, now.stored.structure->hash, meshes.size(),
            [&](std::size_t index, Page& page) {
              v1::MeshInfo info = mesh_info(meshes[index]);
              if (!page.admit(info.ByteSizeLong())) return false;
              *response.add_meshes() = std::move(info);
              return true;
            });
}

void get_mesh(const Call& call, const state::Snapshot& now, const v1::GetMeshRequest& request,
              v1::GetMeshResponse& response) {
  const deform::Deformable mesh = deform::find_deformable(now.skeleton(), request.node());
  state::stamp(now, response);
  *response.mutable_mesh() = mesh_info(mesh);
  *response.mutable_deformation() = wire::deformation_in(*now.deformations, mesh);
  wire::write(wire::read_vertices(mesh, response.deformation(), call.registry().solvers(),
                                  call.cancelled()),
              *response.mutable_vertices());
}

void solve_mesh(const Call& call, const state::Snapshot& now, const v1::SolveMeshRequest& request,
                v1::SolveMeshResponse& response) {
  const v1::MeshProblem& problem = request.problem();
  const deform::Deformable mesh = deform::find_deformable(now.skeleton(), problem.node());
  state::SolvedMesh solved =
      state::solve_mesh(call.registry().solvers(), mesh, problem,
                        wire::deformation_in(*now.deformations, mesh), call.cancelled());
  state::stamp(now, response);
  *response.mutable_answer() = std::move(solved.answer);
  wire::write(solved.vertices, *response.mutable_vertices());
}

void apply_mesh(const Call& call, const v1::ApplyMeshRequest& request,
                v1::ApplyMeshResponse& response) {
  response = state::apply_mesh(call.registry(), request, call.user(), call.cancelled());
}

void reset_mesh(const Call& call, const v1::ResetMeshRequest& request,
                v1::ResetMeshResponse& response) {
  state::stamp(state::reset_mesh(call.registry(), request, call.user()).rig(), response);
}

}  // namespace rigcast::api
