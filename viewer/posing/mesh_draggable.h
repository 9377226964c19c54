#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rigcast/v1/watch_service.pb.h"
#include "viewer/posing/draggable.h"

// Dragging deformable meshes. Each draggable here is a dot whose `mesh` is set.
namespace rigcast::viewer {

// One for each handle.
std::vector<Draggable> mesh_draggables(const PosedScene& scene,
                                       const v1::DeformationList& deformations);

// For the corner of the hit triangle that is nearest to the hit: the handle that holds it, or else
// a new one, which is where the corner is now. Unset if the surface is not deformable.
std::optional<Draggable> surface_draggable(const PosedScene& scene,
                                           const v1::DeformationList& deformations, const Hit& hit);

// Moves the handle by a shift in the world, adding it if it is new. The others stay.
v1::MeshProblem move_handle(const MeshDraggable& draggable, const Eigen::Vector3d& shift);

// Adds a new handle and leaves the shape as it is.
v1::MeshProblem add_handle(const MeshDraggable& draggable, const v1::DeformationList& deformations);

v1::MeshProblem remove_handle(const std::string& node, const std::string& handle);

// Gives one example a weight. The rest shape takes what is left of 1, and the handles stay.
v1::MeshProblem set_example_weight(const v1::MeshDeformation& deformation, int example,
                                   double weight);

// Finds which handle another user is dragging, by seeing which one moves. The watch stream names
// only the mesh.
class MovingHandleDetector {
 public:
  // `own` is the handle that this user holds, or null. Returns whether any handle has changed.
  bool follow(const v1::DeformationList& deformations, const v1::DragList& drags,
              const MeshDraggable* own);

  // Whether it is the last of its mesh's handles to have moved in another's drag.
  [[nodiscard]] bool moving(const MeshDraggable& draggable) const;

 private:
  using Places = std::map<std::pair<std::string, std::string>, Eigen::Vector3d>;

  Places places_;                              // By node and name.
  std::map<std::string, std::string> moving_;  // By node.
};

}  // namespace rigcast::viewer
