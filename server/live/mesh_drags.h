#pragma once

#include <map>
#include <string>
#include <vector>

#include "rigcast/v1/pose_service.pb.h"
#include "server/rigs/meshes.h"

namespace rigcast::state {

// What the drags on one rig make of its deformable meshes. The steps lie over the stored shapes in
// turn, and it keeps only each mesh's last answer, to start from or to repeat.
class MeshDrags {
 public:
  using Steps = std::vector<const v1::DragRequest*>;  // The one that moved last is at the end.

  explicit MeshDrags(deform::SolverCache& solvers) : solvers_(solvers) {}

  // Fills in the nodes of the step's meshes, and answers them together with the other drags.
  void answer(const Contents& stored, Steps others, v1::DragRequest& step,
              const mesh_ik::Cancelled& cancelled, v1::DragResponse& reply);

  // Puts in `items` what one step makes of its meshes without the other drags.
  void store(const Contents& stored, const v1::DragRequest& step, Items& items);

  // The stored shapes, with those that are being dragged as their drags have them.
  v1::DeformationList shown(const Contents& stored, const Steps& steps);

 private:
  struct Last {
    std::string mesh_hash;
    v1::MeshProblem problem;
    v1::MeshAnswer answer;
  };

  const v1::MeshAnswer& solve(const Contents& stored, const Steps& steps,
                              const deform::Deformable& mesh, const mesh_ik::Cancelled& cancelled);

  deform::SolverCache& solvers_;
  std::map<std::string, Last> last_;  // By node.
};

// Whether both give the same meshes the same handles and weights.
bool same_shapes(const v1::DeformationList& a, const v1::DeformationList& b);

}  // namespace rigcast::state
