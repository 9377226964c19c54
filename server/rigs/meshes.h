#pragma once

#include <span>

#include "common/wire/mesh/deformation.h"
#include "rigcast/v1/watch_service.pb.h"
#include "server/rigs/contents.h"

// The shapes of deformable meshes. Each is kept as its handles and weights, in an item named after
// its node; a mesh at rest has none.
namespace rigcast::state {

v1::DeformationList deformations_of(const Items& items);

// The mesh's item, or its rest shape if it has none.
v1::MeshDeformation deformation_in(const Items& items, const deform::Deformable& mesh);

// Throws if that makes the rig's deformations too large to stream.
void put_deformation(Items& items, const deform::Deformable& mesh,
                     const v1::MeshDeformation& deformation);
void require_streamable(const v1::DeformationList& list);

// Drops those whose node is gone, or has another mesh than they were solved for.
Contents without_dangling_deformations(Contents contents);

// Makes `deformation` hold the handles that `problem` leaves it with.
void take_handles(const v1::MeshProblem& problem, v1::MeshDeformation& deformation);

struct SolvedMesh {
  v1::MeshAnswer answer;
  mesh_ik::Vertices vertices;
};

// `present` is the mesh's shape before the problem.
SolvedMesh solve_mesh(deform::SolverCache& solvers, const deform::Deformable& mesh,
                      const v1::MeshProblem& problem, v1::MeshDeformation present,
                      const mesh_ik::Cancelled& cancelled = {});

// The items for the shapes that a rig's meshes have when it is loaded.
Items start_deformations(deform::SolverCache& solvers, const Skeleton& skeleton,
                         std::span<const v1::MeshDeformation> deformations);

// For a rig whose structure was `before`: meshes that survive keep their shapes, and the others
// take theirs from `start`.
Contents with_shapes_of_new_meshes(Contents replaced, const Skeleton& before, const Items& start);

}  // namespace rigcast::state
