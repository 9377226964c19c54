#include "server/rigs/meshes.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "common/base/error.h"
#include "common/model/validate.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

constexpr ItemKind kDeformationKind = internal::Item::kDeformation;

using HandlesByName = std::map<std::string, v1::MeshHandle>;

const v1::MeshHandle& handle_named(const HandlesByName& handles, const std::string& name) {
  if (!handles.contains(name)) {
    NameIndex names("handle");
    for (const auto& entry : handles) names.add(entry.first, 0);
    (void)names.at(name);  // Throws, and suggests a name.
  }
  return handles.at(name);
}

HandlesByName kept_handles(const v1::MeshProblem& problem, const v1::MeshDeformation& present) {
  HandlesByName kept;
  if (!problem.keep_handles()) {
    if (!problem.release().empty()) refuse("to release some handles, keep the others");
    return kept;
  }
  for (const v1::MeshHandle& handle : present.handles()) kept[handle.name()] = handle;
  for (const std::string& name : problem.release()) (void)handle_named(kept, name);
  for (const std::string& name : problem.release()) kept.erase(name);
  return kept;
}

// A handle without vertices moves the kept one of its name.
v1::MeshHandle completed_handle(v1::MeshHandle handle, const HandlesByName& kept) {
  handle.DiscardUnknownFields();
  if (!handle.vertices().empty()) {
    if (handle.name().empty()) handle.set_name(std::to_string(handle.vertices(0)));
    return handle;
  }
  if (handle.name().empty() || kept.empty()) {
    refuse("a handle needs at least one vertex, or the name of one that the mesh has and keeps");
  }
  const v1::MeshHandle& before = handle_named(kept, handle.name());
  *handle.mutable_vertices() = before.vertices();
  if (!handle.has_rotation() && before.has_rotation()) {
    *handle.mutable_rotation() = before.rotation();
  }
  return handle;
}

mesh_ik::Deformation run_mesh_solver(const mesh_ik::Solver& solver, const v1::MeshProblem& problem,
                                     std::span<const mesh_ik::Handle> handles,
                                     const std::vector<double>& present_weights,
                                     const mesh_ik::Cancelled& cancelled) {
  if (!problem.weights().empty()) {
    return solver.blend(handles, std::vector(problem.weights().begin(), problem.weights().end()));
  }
  if (handles.empty()) return solver.blend(handles, present_weights);
  return solver.solve(handles, {.start = problem.local() ? present_weights : std::vector<double>(),
                                .cancelled = cancelled});
}

bool has_mesh_of(const Skeleton& skeleton, const internal::Item& deformation) {
  const int node = skeleton.node_index.find(deformation.name());
  const auto mesh = node < 0 ? std::nullopt : deform::deformable_at(skeleton, node);
  return mesh && mesh->asset->hash == deformation.assets(0);
}

}  // namespace

v1::DeformationList deformations_of(const Items& items) {
  v1::DeformationList list;
  for (const internal::Item* item : items_of(items, kDeformationKind)) {
    *list.add_meshes() = item->deformation();
  }
  return list;
}

v1::MeshDeformation deformation_in(const Items& items, const deform::Deformable& mesh) {
  const auto found = items.find({kDeformationKind, *mesh.name});
  return found != items.end() ? found->second.deformation() : wire::rest_deformation(mesh);
}

void put_deformation(Items& items, const deform::Deformable& mesh,
                     const v1::MeshDeformation& deformation) {
  if (wire::is_at_rest(deformation)) {
    items.erase({kDeformationKind, *mesh.name});
    return;
  }
  internal::Item item;
  item.set_name(*mesh.name);
  item.add_assets(mesh.asset->hash);
  *item.mutable_deformation() = deformation;
  put(items, std::move(item));
  require_streamable(deformations_of(items));
}

void require_streamable(const v1::DeformationList& list) {
  if (static_cast<std::size_t>(list.meshes_size()) > kMaxDeformedMeshes) {
    fail(ErrorCode::kResourceExhausted, "a rig may have {} deformed meshes; reset one first",
         kMaxDeformedMeshes);
  }
  if (list.ByteSizeLong() > kMaxDeformationBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the handles of its meshes would take {} bytes, and the limit is {}; hold fewer vertices",
         list.ByteSizeLong(), kMaxDeformationBytes);
  }
}

Contents without_dangling_deformations(Contents contents) {
  const auto is_dangling = [&](const Items::value_type& entry) {
    return entry.second.has_deformation() && !has_mesh_of(contents.skeleton(), entry.second);
  };
  if (std::ranges::none_of(*contents.items, is_dangling)) return contents;
  Items items = *contents.items;
  std::erase_if(items, is_dangling);
  return with_items(std::move(contents), std::move(items));
}

void take_handles(const v1::MeshProblem& problem, v1::MeshDeformation& deformation) {
  HandlesByName handles = kept_handles(problem, deformation);
  std::set<std::string> given;
  for (const v1::MeshHandle& asked : problem.handles()) {
    const v1::MeshHandle handle = completed_handle(asked, handles);
    require_name(handle.name(), "handle");
    if (!given.insert(handle.name()).second) refuse("handle '{}' is given twice", handle.name());
    handles[handle.name()] = handle;
    if (handles.size() > kMaxHandles) {
      refuse("a mesh may have {} handles; join some into groups", kMaxHandles);
    }
  }
  deformation.clear_handles();
  for (auto& entry : handles) *deformation.add_handles() = std::move(entry.second);
  if (deformation.ByteSizeLong() > kMaxDeformationBytes) {
    refuse("the handles take {} bytes, and the limit is {}; hold fewer vertices",
           deformation.ByteSizeLong(), kMaxDeformationBytes);
  }
}

SolvedMesh solve_mesh(deform::SolverCache& solvers, const deform::Deformable& mesh,
                      const v1::MeshProblem& problem, v1::MeshDeformation present,
                      const mesh_ik::Cancelled& cancelled) {
  const auto start = std::chrono::steady_clock::now();
  const std::size_t weight_count = mesh.mesh().examples.size();
  if (!problem.weights().empty() && std::cmp_not_equal(problem.weights_size(), weight_count)) {
    refuse("give {} weights, the rest shape's and then each example's, not {}", weight_count,
           problem.weights_size());
  }
  take_handles(problem, present);
  const std::vector<mesh_ik::Handle> handles = wire::read_handles(mesh.mesh(), present);
  mesh_ik::Deformation found =
      run_mesh_solver(*solvers.solver(mesh.asset->data, handles, cancelled), problem, handles,
                      {present.weights().begin(), present.weights().end()}, cancelled);

  SolvedMesh solved{.vertices = std::move(found.vertices)};
  present.mutable_weights()->Assign(found.weights.begin(), found.weights.end());
  *solved.answer.mutable_deformation() = std::move(present);
  solved.answer.set_residual(found.residual);
  solved.answer.set_iterations(found.iterations);
  solved.answer.set_converged(found.converged);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  solved.answer.set_seconds(taken.count());
  return solved;
}

Items start_deformations(deform::SolverCache& solvers, const Skeleton& skeleton,
                         std::span<const v1::MeshDeformation> deformations) {
  Items items;
  for (const v1::MeshDeformation& given : deformations) {
    in_context("deformation", given.node(), [&] {
      const deform::Deformable mesh = deform::find_deformable(skeleton, given.node());
      if (items.contains({kDeformationKind, *mesh.name})) refuse("it is given twice");
      v1::MeshProblem problem;
      *problem.mutable_handles() = given.handles();
      *problem.mutable_weights() = given.weights();
      const SolvedMesh solved = solve_mesh(solvers, mesh, problem, wire::rest_deformation(mesh));
      put_deformation(items, mesh, solved.answer.deformation());
    });
  }
  return items;
}

Contents with_shapes_of_new_meshes(Contents replaced, const Skeleton& before, const Items& start) {
  if (start.empty()) return replaced;
  Items items = *without_dangling_deformations(replaced).items;
  for (const auto& entry : start) {
    if (!has_mesh_of(before, entry.second)) put(items, entry.second);
  }
  require_streamable(deformations_of(items));
  return with_items(std::move(replaced), std::move(items));
}

}  // namespace rigcast::state
