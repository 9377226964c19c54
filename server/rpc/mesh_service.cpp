#include <memory>
#include <utility>
#include <vector>

#include "rigcast/v1/mesh_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "state/mesh_posing.h"
#include "wire/geometry.h"

namespace rigcast::rpc {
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

void list_meshes(const state::Snapshot& now, const v1::ListMeshesRequest& request,
                 v1::ListMeshesResponse& response) {
  const std::vector<deform::Deformable> meshes = deform::deformables(now.skeleton());
  fill_page(request, response, now.stored.structure->hash, meshes.size(),
            [&](std::size_t index, Page& page) {
              v1::MeshInfo info = mesh_info(meshes[index]);
              if (!page.admit(info.ByteSizeLong())) return false;
              *response.add_meshes() = std::move(info);
              return true;
            });
}

class MeshHandlers final : public Handlers<v1::MeshService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status ListMeshes(grpc::ServerContext* context, const v1::ListMeshesRequest* request,
                          v1::ListMeshesResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      list_meshes(now, *request, *response);
    });
  }

  grpc::Status GetMesh(grpc::ServerContext* context, const v1::GetMeshRequest* request,
                       v1::GetMeshResponse* response) override {
    const auto work = [&](const state::Snapshot& now, const Call& call) {
      const deform::Deformable mesh = deform::find_deformable(now.skeleton(), request->node());
      state::stamp(now, *response);
      *response->mutable_mesh() = mesh_info(mesh);
      *response->mutable_deformation() = wire::deformation_in(*now.deformations, mesh);
      wire::write(wire::read_vertices(mesh, response->deformation(), registry().solvers(),
                                      call.cancelled()),
                  *response->mutable_vertices());
    };
    return read(context, __func__, request->rig(), work);
  }

  grpc::Status SolveMesh(grpc::ServerContext* context, const v1::SolveMeshRequest* request,
                         v1::SolveMeshResponse* response) override {
    const auto work = [&](const state::Snapshot& now, const Call& call) {
      const v1::MeshProblem& problem = request->problem();
      const deform::Deformable mesh = deform::find_deformable(now.skeleton(), problem.node());
      state::SolvedMesh solved =
          state::solve_mesh(registry().solvers(), mesh, problem,
                            wire::deformation_in(*now.deformations, mesh), call.cancelled());
      state::stamp(now, *response);
      *response->mutable_answer() = std::move(solved.answer);
      wire::write(solved.vertices, *response->mutable_vertices());
    };
    return read(context, __func__, request->rig(), work);
  }

  grpc::Status ApplyMesh(grpc::ServerContext* context, const v1::ApplyMeshRequest* request,
                         v1::ApplyMeshResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::apply_mesh(registry(), *request, call.user(), call.cancelled());
    });
  }

  grpc::Status ResetMesh(grpc::ServerContext* context, const v1::ResetMeshRequest* request,
                         v1::ResetMeshResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      state::stamp(state::reset_mesh(registry(), *request, call.user()).rig(), *response);
    });
  }
};

}  // namespace

Service mesh_service(const Backend& backend) {
  return {v1::MeshService::service_full_name(), std::make_unique<MeshHandlers>(backend)};
}

}  // namespace rigcast::rpc
