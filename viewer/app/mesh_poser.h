#pragma once

#include <optional>

#include "posing/mesh_grip.h"
#include "scene/sketch.h"
#include "session/session.h"

namespace rigcast::viewer {

// The Poser's dealings with the handles of deformable meshes, apart from dragging them. A `grip`
// is whatever the pointer is on or holds; one that is not on a mesh is ignored.
class MeshPoser {
 public:
  explicit MeshPoser(Session& session) : session_(session) {}

  // Returns whether the handles have changed, so that what is under the pointer may have too.
  bool update(const std::optional<Grip>& held);

  [[nodiscard]] std::optional<Grip> handle_at(const PosedScene& scene, const Lens& lens,
                                              const Eigen::Vector2d& pointer) const;
  [[nodiscard]] std::optional<Grip> surface_at(const PosedScene& scene, const Hit& hit) const;

  void add(const std::optional<Grip>& grip);
  void remove(const std::optional<Grip>& grip);

  void sketch(const PosedScene& scene, const Lens& lens, const std::optional<Grip>& grip, bool held,
              Sketch& sketch) const;
  void sketch_drag(const PosedScene& scene, const Lens& lens, const v1::DragList::Drag& drag,
                   Sketch& sketch) const;

 private:
  [[nodiscard]] const v1::DeformationList& deformations() const;
  void apply(v1::MeshProblem problem);

  Session& session_;
  std::shared_ptr<const client::MirrorState> seen_;
  HandleWatch watch_;
};

}  // namespace rigcast::viewer
