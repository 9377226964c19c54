#include "viewer/app/mesh_poser.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "rigcast/v1/mesh_service.pb.h"
#include "viewer/posing/annotate.h"

namespace rigcast::viewer {
namespace {

std::string handle_caption(const MeshDraggable& draggable, bool held) {
  if (held) return draggable.alone ? "One handle carries the whole mesh; add more to bend it" : "";
  return draggable.new_vertex ? "Click to add a handle" : "Handle " + draggable.name;
}

}  // namespace

bool MeshPoser::update(const std::optional<Draggable>& held) {
  if (std::exchange(seen_, session_.state()) == session_.state()) return false;
  return moving_handles_.follow(deformations(), seen_->drags,
                                held && held->mesh ? &*held->mesh : nullptr);
}

std::optional<Draggable> MeshPoser::handle_at(const PosedScene& scene, const ViewportCamera& camera,
                                              const Eigen::Vector2d& pointer) const {
  const std::vector<Draggable> draggables = mesh_draggables(scene, deformations());
  const int index = draggable_at(draggables, camera, pointer);
  return index < 0 ? std::nullopt : std::optional(draggables[index]);
}

std::optional<Draggable> MeshPoser::surface_at(const PosedScene& scene, const Hit& hit) const {
  // FK turns the joint that carries the mesh, as with any other shape.
  if (session_.tool() == Tool::kFk) return std::nullopt;
  return surface_draggable(scene, deformations(), hit);
}

void MeshPoser::add(const std::optional<Draggable>& draggable) {
  if (draggable && draggable->mesh && draggable->mesh->new_vertex)
    apply(add_handle(*draggable->mesh, deformations()));
}

void MeshPoser::remove(const std::optional<Draggable>& draggable) {
  if (!draggable || !draggable->mesh || draggable->mesh->new_vertex) return;
  apply(remove_handle(draggable->mesh->node, draggable->mesh->name));
}

void MeshPoser::annotate(const PosedScene& scene, const ViewportCamera& camera,
                         const std::optional<Draggable>& draggable, bool held,
                         Annotations& annotations) const {
  const Draggable* lit = draggable && draggable->mesh ? &*draggable : nullptr;
  const auto annotate_lit = [&](const Draggable& shown) {
    annotate_mesh_handle(shown, camera, true, annotations);
    const std::string caption = handle_caption(*lit->mesh, held);
    const auto place = camera.project(shown.handle.origin);
    if (place && !caption.empty()) add_caption(*place, caption, false, annotations);
  };
  bool lit_exists = false;
  for (const Draggable& other : mesh_draggables(scene, deformations())) {
    if (lit != nullptr && other.node == lit->node && other.mesh->name == lit->mesh->name) {
      lit_exists = true;
      annotate_lit(other);
    } else {
      annotate_mesh_handle(other, camera, false, annotations);
    }
  }
  if (lit != nullptr && lit->mesh->new_vertex && !lit_exists) annotate_lit(*lit);
}

void MeshPoser::annotate_drag(const PosedScene& scene, const ViewportCamera& camera,
                              const v1::DragList::Drag& drag, Annotations& annotations) const {
  if (drag.meshes().empty()) return;
  for (const Draggable& draggable : mesh_draggables(scene, deformations())) {
    if (draggable.mesh->node == drag.meshes(0) && moving_handles_.moving(*draggable.mesh)) {
      annotate_user(camera, draggable.handle.origin, drag.user(), annotations);
    }
  }
}

const v1::DeformationList& MeshPoser::deformations() const {
  return session_.state()->deformations;
}

void MeshPoser::apply(v1::MeshProblem problem) {
  v1::ApplyMeshRequest request;
  *request.mutable_problem() = std::move(problem);
  session_.send<v1::ApplyMeshResponse>(std::move(request));
}

}  // namespace rigcast::viewer
