#include "app/mesh_poser.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "posing/marks.h"
#include "rigcast/v1/mesh_service.pb.h"

namespace rigcast::viewer {
namespace {

std::string handle_caption(const MeshGrip& grip, bool held) {
  if (held) return grip.alone ? "One handle carries the whole mesh; add more to bend it" : "";
  return grip.new_vertex ? "Click to add a handle" : "Handle " + grip.name;
}

}  // namespace

bool MeshPoser::update(const std::optional<Grip>& held) {
  if (std::exchange(seen_, session_.state()) == session_.state()) return false;
  return watch_.follow(deformations(), seen_->drags, held && held->mesh ? &*held->mesh : nullptr);
}

std::optional<Grip> MeshPoser::handle_at(const PosedScene& scene, const Lens& lens,
                                         const Eigen::Vector2d& pointer) const {
  const std::vector<Grip> grips = mesh_grips(scene, deformations());
  const int index = grip_at(grips, lens, pointer);
  return index < 0 ? std::nullopt : std::optional(grips[index]);
}

std::optional<Grip> MeshPoser::surface_at(const PosedScene& scene, const Hit& hit) const {
  // FK turns the joint that carries the mesh, as with any other shape.
  if (session_.tool() == Tool::kFk) return std::nullopt;
  return surface_grip(scene, deformations(), hit);
}

void MeshPoser::add(const std::optional<Grip>& grip) {
  if (grip && grip->mesh && grip->mesh->new_vertex) apply(add_handle(*grip->mesh, deformations()));
}

void MeshPoser::remove(const std::optional<Grip>& grip) {
  if (!grip || !grip->mesh || grip->mesh->new_vertex) return;
  apply(remove_handle(grip->mesh->node, grip->mesh->name));
}

void MeshPoser::sketch(const PosedScene& scene, const Lens& lens, const std::optional<Grip>& grip,
                       bool held, Sketch& sketch) const {
  const Grip* lit = grip && grip->mesh ? &*grip : nullptr;
  const auto mark_lit = [&](const Grip& shown) {
    mark_mesh_handle(shown, lens, true, sketch);
    const std::string caption = handle_caption(*lit->mesh, held);
    const auto place = lens.project(shown.handle.origin);
    if (place && !caption.empty()) mark_caption(*place, caption, false, sketch);
  };
  bool lit_exists = false;
  for (const Grip& other : mesh_grips(scene, deformations())) {
    if (lit != nullptr && other.node == lit->node && other.mesh->name == lit->mesh->name) {
      lit_exists = true;
      mark_lit(other);
    } else {
      mark_mesh_handle(other, lens, false, sketch);
    }
  }
  if (lit != nullptr && lit->mesh->new_vertex && !lit_exists) mark_lit(*lit);
}

void MeshPoser::sketch_drag(const PosedScene& scene, const Lens& lens,
                            const v1::DragList::Drag& drag, Sketch& sketch) const {
  if (drag.meshes().empty()) return;
  for (const Grip& grip : mesh_grips(scene, deformations())) {
    if (grip.mesh->node == drag.meshes(0) && watch_.moving(*grip.mesh)) {
      mark_user(lens, grip.handle.origin, drag.user(), sketch);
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
