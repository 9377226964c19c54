#pragma once

#include <optional>

#include "viewer/posing/mesh_draggable.h"
#include "viewer/scene/annotations.h"
#include "viewer/session/session.h"

namespace rigcast::viewer {

// Finds, adds, removes and draws the handles of deformable meshes, for the Poser, which drags them.
// A `draggable` is whatever the pointer is on or holds; one that is not on a mesh is ignored.
class MeshPoser {
 public:
  explicit MeshPoser(Session& session) : session_(session) {}

  // Returns whether the handles have changed, so that what is under the pointer may have too.
  bool update(const std::optional<Draggable>& held);

  [[nodiscard]] std::optional<Draggable> handle_at(const PosedScene& scene,
                                                   const ViewportCamera& camera,
                                                   const Eigen::Vector2d& pointer) const;
  [[nodiscard]] std::optional<Draggable> surface_at(const PosedScene& scene, const Hit& hit) const;

  void add(const std::optional<Draggable>& draggable);
  void remove(const std::optional<Draggable>& draggable);

  void annotate(const PosedScene& scene, const ViewportCamera& camera,
                const std::optional<Draggable>& draggable, bool held,
                Annotations& annotations) const;
  void annotate_drag(const PosedScene& scene, const ViewportCamera& camera,
                     const v1::DragList::Drag& drag, Annotations& annotations) const;

 private:
  [[nodiscard]] const v1::DeformationList& deformations() const;
  void apply(v1::MeshProblem problem);

  Session& session_;
  std::shared_ptr<const client::MirrorState> seen_;
  MovingHandleDetector moving_handles_;
};

}  // namespace rigcast::viewer
