#pragma once

#include <algorithm>
#include <vector>

#include "common/mesh/deformable.h"
#include "common/mesh/solver_cache.h"
#include "rigcast/v1/deformation.pb.h"

namespace rigcast::v1 {
class DeformationList;
}

// Deformable meshes.
namespace rigcast::wire {

// Refuses bad numbers, vertices that the mesh lacks, and a vertex that is held twice.
std::vector<mesh_ik::Handle> read_handles(const Mesh& mesh, const v1::MeshDeformation& deformation);

v1::MeshDeformation rest_deformation(const deform::Deformable& mesh);
bool is_at_rest(const v1::MeshDeformation& deformation);

bool same_handle(const v1::MeshHandle& a, const v1::MeshHandle& b);

// For two MeshDeformations, or two MeshProblems.
template <class Message>
bool same_handles_and_weights(const Message& a, const Message& b) {
  return std::ranges::equal(a.weights(), b.weights()) &&
         std::equal(a.handles().begin(), a.handles().end(), b.handles().begin(), b.handles().end(),
                    same_handle);
}

// The mesh's entry, or its rest shape if it has none.
v1::MeshDeformation deformation_in(const v1::DeformationList& list, const deform::Deformable& mesh);

// The vertices that a deformation stands for, which server and viewers work out alike.
mesh_ik::Vertices read_vertices(const deform::Deformable& deformable,
                                const v1::MeshDeformation& deformation,
                                deform::SolverCache& solvers,
                                const mesh_ik::Cancelled& cancelled = {});

void write(const mesh_ik::Vertices& vertices, google::protobuf::RepeatedField<float>& out);

}  // namespace rigcast::wire
