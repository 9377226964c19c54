#include "server/live/mesh_drags.h"

#include <algorithm>
#include <set>
#include <utility>

#include "common/base/error.h"
#include "common/wire/mesh/deformation.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

// The one problem that the steps come to, over a mesh's stored shape.
v1::MeshProblem joined_mesh_problem(const MeshDrags::Steps& steps, v1::MeshDeformation shape) {
  v1::MeshProblem joined;
  joined.set_local(true);
  for (const v1::DragRequest* step : steps) {
    for (const v1::MeshProblem& problem : step->meshes()) {
      if (problem.node() != shape.node()) continue;
      take_handles(problem, shape);
      if (!problem.weights().empty()) *joined.mutable_weights() = problem.weights();
    }
  }
  *joined.mutable_handles() = std::move(*shape.mutable_handles());
  return joined;
}

}  // namespace

void MeshDrags::answer(const Contents& stored, Steps others, v1::DragRequest& step,
                       const mesh_ik::Cancelled& cancelled, v1::DragResponse& reply) {
  if (step.meshes().empty()) return;
  if (std::cmp_greater(step.meshes_size(), kMaxDraggedMeshes)) {
    refuse("a drag may hold {} meshes, not {}", kMaxDraggedMeshes, step.meshes_size());
  }
  std::set<std::string> nodes;
  for (v1::MeshProblem& problem : *step.mutable_meshes()) {
    problem.set_node(*deform::find_deformable(stored.skeleton(), problem.node()).name);
    if (!nodes.insert(problem.node()).second) refuse("mesh '{}' is given twice", problem.node());
  }
  others.push_back(&step);
  for (const v1::MeshProblem& problem : step.meshes()) {
    const deform::Deformable mesh = deform::find_deformable(stored.skeleton(), problem.node());
    *reply.add_meshes() = solve(stored, others, mesh, cancelled);
  }
  require_streamable(shown(stored, others));
}

void MeshDrags::store(const Contents& stored, const v1::DragRequest& step, Items& items) {
  for (const v1::MeshProblem& problem : step.meshes()) {
    const deform::Deformable mesh = deform::find_deformable(stored.skeleton(), problem.node());
    put_deformation(items, mesh, solve(stored, {&step}, mesh, {}).deformation());
  }
}

v1::DeformationList MeshDrags::shown(const Contents& stored, const Steps& steps) {
  std::set<std::string> dragged;
  for (const v1::DragRequest* step : steps) {
    for (const v1::MeshProblem& problem : step->meshes()) dragged.insert(problem.node());
  }
  std::erase_if(last_, [&](const auto& entry) { return !dragged.contains(entry.first); });
  if (dragged.empty()) return deformations_of(*stored.items);

  std::map<std::string, const v1::MeshDeformation*> by_node;
  for (const internal::Item* item : items_of(*stored.items, internal::Item::kDeformation)) {
    by_node[item->name()] = &item->deformation();
  }
  for (const std::string& node : dragged) {
    try {
      const deform::Deformable mesh = deform::find_deformable(stored.skeleton(), node);
      const v1::MeshAnswer& answer = solve(stored, steps, mesh, {});
      by_node[node] = &answer.deformation();
    } catch (const Error&) {
      // A change under a drag can remove its mesh or take its vertices. That must not fail the
      // change; the drag hears of it at its next step.
      last_.erase(node);
    }
  }
  v1::DeformationList list;
  for (const auto& entry : by_node) {
    if (!wire::is_at_rest(*entry.second)) *list.add_meshes() = *entry.second;
  }
  return list;
}

const v1::MeshAnswer& MeshDrags::solve(const Contents& stored, const Steps& steps,
                                       const deform::Deformable& mesh,
                                       const mesh_ik::Cancelled& cancelled) {
  v1::MeshDeformation present = deformation_in(*stored.items, mesh);
  v1::MeshProblem problem = joined_mesh_problem(steps, present);
  if (const auto last = last_.find(*mesh.name);
      last != last_.end() && last->second.mesh_hash == mesh.asset->hash) {
    if (wire::same_handles_and_weights(last->second.problem, problem)) return last->second.answer;
    present = last->second.answer.deformation();
  }
  SolvedMesh solved = solve_mesh(solvers_, mesh, problem, std::move(present), cancelled);
  Last& last = last_[*mesh.name];
  last = {mesh.asset->hash, std::move(problem), std::move(solved.answer)};
  return last.answer;
}

bool same_shapes(const v1::DeformationList& a, const v1::DeformationList& b) {
  return std::equal(a.meshes().begin(), a.meshes().end(), b.meshes().begin(), b.meshes().end(),
                    [](const v1::MeshDeformation& one, const v1::MeshDeformation& other) {
                      return one.node() == other.node() &&
                             wire::same_handles_and_weights(one, other);
                    });
}

}  // namespace rigcast::state
