#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "posing/grip.h"
#include "rigcast/v1/watch_service.pb.h"

// Taking hold of deformable meshes. Each grip here is a dot that has `mesh`.
namespace rigcast::viewer {

// One for each handle.
std::vector<Grip> mesh_grips(const PosedScene& scene, const v1::DeformationList& deformations);

// For the corner of the hit triangle that is nearest to the hit: the handle that holds it, or else
// a new one, which is where the corner is now. Unset if the surface is not deformable.
std::optional<Grip> surface_grip(const PosedScene& scene, const v1::DeformationList& deformations,
                                 const Hit& hit);

// Moves the handle by a shift in the world, adding it if it is new. The others stay.
v1::MeshProblem move_handle(const MeshGrip& grip, const Eigen::Vector3d& shift);

// Adds a new handle and leaves the shape as it is.
v1::MeshProblem add_handle(const MeshGrip& grip, const v1::DeformationList& deformations);

v1::MeshProblem remove_handle(const std::string& node, const std::string& handle);

// Gives one example a weight. The rest shape takes what is left of 1, and the handles stay.
v1::MeshProblem reweigh(const v1::MeshDeformation& deformation, int example, double weight);

// A drag tells watchers which mesh it holds, but not which handle. This sees which one moves.
class HandleWatch {
 public:
  // `own` is the handle that this user holds, or null. Returns whether any handle has changed.
  bool follow(const v1::DeformationList& deformations, const v1::DragList& drags,
              const MeshGrip* own);

  // Whether it is the last of its mesh's handles to have moved in another's drag.
  [[nodiscard]] bool moving(const MeshGrip& grip) const;

 private:
  using Places = std::map<std::pair<std::string, std::string>, Eigen::Vector3d>;

  Places places_;                              // By node and name.
  std::map<std::string, std::string> moving_;  // By node.
};

}  // namespace rigcast::viewer
