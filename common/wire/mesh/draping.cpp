#include "common/wire/mesh/draping.h"

#include <utility>

#include "common/wire/mesh/deformation.h"
#include "rigcast/v1/watch_service.pb.h"

namespace rigcast::wire {

deform::DrapedMeshes Draping::follow(const Skeleton& skeleton,
                                     const v1::DeformationList& deformations,
                                     const mesh_ik::Cancelled& cancelled) {
  deform::DrapedMeshes meshes;
  std::map<std::string, Draped> next;
  for (const v1::MeshDeformation& deformation : deformations.meshes()) {
    const deform::Deformable mesh = deform::find_deformable(skeleton, deformation.node());
    Draped& draped = next[deformation.node()] = last_[deformation.node()];
    if (draped.source != mesh.asset->data) {
      draped = {mesh.asset->data, std::make_shared<const deform::Drape>(mesh.mesh())};
    }
    if (!draped.mesh || !same_handles_and_weights(deformation, draped.deformation)) {
      draped.deformation = deformation;
      draped.mesh = std::make_shared<const Mesh>(
          draped.drape->over(read_vertices(mesh, deformation, solvers_, cancelled)));
    }
    meshes[mesh.node] = draped.mesh;
  }
  last_ = std::move(next);
  return meshes;
}

}  // namespace rigcast::wire
