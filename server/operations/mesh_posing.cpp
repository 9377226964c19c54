#include "server/operations/mesh_posing.h"

#include <optional>
#include <utility>

#include "common/base/error.h"

namespace rigcast::state {

v1::ApplyMeshResponse apply_mesh(Registry& registry, const v1::ApplyMeshRequest& request,
                                 const std::string& user, const mesh_ik::Cancelled& cancelled) {
  std::optional<mesh_ik::Vertices> vertices;
  const auto compute = [&](const Snapshot& now) {
    const v1::MeshProblem& problem = request.problem();
    const deform::Deformable mesh = deform::find_deformable(now.skeleton(), problem.node());
    Items items = *now.stored.items;
    SolvedMesh solved =
        solve_mesh(registry.solvers(), mesh, problem, deformation_in(items, mesh), cancelled);
    put_deformation(items, mesh, solved.answer.deformation());
    vertices = std::move(solved.vertices);
    const bool blends = !problem.weights().empty() && problem.handles().empty();
    return Draft{with_items(now.stored, std::move(items)),
                 (blends ? "blend mesh " : "deform mesh ") + *mesh.name, 0,
                 solved.answer.SerializeAsString()};
  };
  const Receipt receipt = registry.change(command_of(request, user), v1::CHANGE_KIND_MESH, compute);

  v1::ApplyMeshResponse reply;
  stamp(receipt.rig(), reply);
  if (!reply.mutable_answer()->ParseFromString(receipt.reply()) ||
      !reply.answer().has_deformation()) {
    refuse("request id '{}' was used for another call ({}); give each request its own",
           request.request_id(), receipt.change().summary());
  }
  if (!request.with_vertices()) return reply;
  if (!vertices) {
    // A retry. Receipts hold no vertices, so they are worked out again.
    const auto structure = registry.structures().open(receipt.rig().structure_hash());
    const v1::MeshDeformation& deformation = reply.answer().deformation();
    vertices = wire::read_vertices(deform::find_deformable(structure->skeleton, deformation.node()),
                                   deformation, registry.solvers(), cancelled);
  }
  wire::write(*vertices, *reply.mutable_vertices());
  return reply;
}

Receipt reset_mesh(Registry& registry, const v1::ResetMeshRequest& request,
                   const std::string& user) {
  const auto compute = [&](const Snapshot& now) -> std::optional<Draft> {
    const deform::Deformable mesh = deform::find_deformable(now.skeleton(), request.node());
    Items items = *now.stored.items;
    if (items.erase({internal::Item::kDeformation, *mesh.name}) == 0) return std::nullopt;
    return Draft{with_items(now.stored, std::move(items)), "reset mesh " + *mesh.name};
  };
  return registry.change(command_of(request, user), v1::CHANGE_KIND_MESH, compute);
}

}  // namespace rigcast::state
