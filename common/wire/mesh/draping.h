#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/kinematics/skeleton.h"
#include "common/mesh/drape.h"
#include "common/mesh/solver_cache.h"
#include "rigcast/v1/deformation.pb.h"

namespace rigcast::v1 {
class DeformationList;
}

namespace rigcast::wire {

// Turns one state's deformations after another into meshes to draw or export.
class Draping {
 public:
  explicit Draping(deform::SolverCache& solvers) : solvers_(solvers) {}

  // A mesh whose deformation is as it was in the last call keeps its pointer.
  deform::DrapedMeshes follow(const Skeleton& skeleton, const v1::DeformationList& deformations,
                              const mesh_ik::Cancelled& cancelled = {});

 private:
  struct Draped {
    std::shared_ptr<const Mesh> source;
    std::shared_ptr<const deform::Drape> drape;
    v1::MeshDeformation deformation;
    std::shared_ptr<const Mesh> mesh;
  };

  deform::SolverCache& solvers_;
  std::map<std::string, Draped> last_;  // By node.
};

}  // namespace rigcast::wire
