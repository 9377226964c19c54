#include "viewer/panels/examples/mesh_panel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "common/wire/mesh/deformation.h"
#include "rigcast/v1/mesh_service.pb.h"
#include "viewer/panels/widgets/charts.h"
#include "viewer/panels/widgets/controls.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/posing/mesh_draggable.h"

namespace rigcast::viewer::panels {
namespace {

std::string about_handles(int count, bool view_only) {
  if (view_only) return fmt::format("{} handle{}", count, count == 1 ? "" : "s");
  if (count == 0) return "Click the mesh to add handles, then drag one to bend it.";
  if (count == 1) return "One handle carries the whole mesh. Click to add another, and it bends.";
  return "Click the mesh to add a handle. Point at one and press Delete to remove it.";
}

}  // namespace

bool MeshPanel::follow(const Session& session) {
  if (skeleton_ != session.state()->skeleton) {
    skeleton_ = session.state()->skeleton;
    meshes_ = deform::deformables(*skeleton_);
    if (chosen_ >= std::ssize(meshes_)) chosen_ = 0;
  }
  const auto show = [&](int node) {
    const auto found = std::ranges::find(meshes_, node, &deform::Deformable::node);
    if (found != meshes_.end()) chosen_ = found - meshes_.begin();
  };
  const int selected = session.selected_node();
  if (std::exchange(seen_selection_, selected) != selected) show(selected);
  for (const v1::DragList::Drag& drag : session.state()->drags.drags()) {
    if (drag_.held() || drag.user() != session.user() || drag.meshes().empty()) continue;
    show(skeleton_->node_index.find(drag.meshes(0)));
  }
  shown_ = chosen_;
  return !meshes_.empty();
}

void MeshPanel::draw(Session& session, float list_height) {
  const v1::MeshDeformation deformation =
      wire::deformation_in(session.state()->deformations, meshes_[shown_]);
  draw_title(session, deformation);
  // Many bars get thinner before they scroll.
  const auto count = static_cast<float>(meshes_[shown_].mesh().examples.size());
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float spare = std::floor((list_height / count - 2 - em()) / 2);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {padding.x, std::clamp(spare, 0.0F, padding.y)});
  const float pitch = ImGui::GetFrameHeight() + 2;
  draw_weights(session, deformation, pitch * std::min(count, std::floor(list_height / pitch)));
  ImGui::PopStyleVar();
  paragraph(about_handles(deformation.handles_size(), session.view_only()));
}

void MeshPanel::draw_title(Session& session, const v1::MeshDeformation& deformation) {
  ImGui::AlignTextToFramePadding();
  heading("Mesh");
  ImGui::SameLine(em(3.8F));
  const float width =
      ImGui::GetContentRegionAvail().x - (session.view_only() ? 0 : button_width("Reset"));
  if (meshes_.size() == 1) {
    row(deformation.node(), {.reserve = ImGui::GetContentRegionAvail().x - width});
  } else {
    const auto chosen =
        menu("mesh menu", deformation.node(), width, std::ssize(meshes_),
             [&](int i) { return row(*meshes_[i].name, {.selected = i == shown_}); });
    if (chosen) chosen_ = *chosen;
  }
  if (session.view_only()) return;
  ImGui::SameLine();
  if (button("Reset", "Return the mesh to its rest shape, without handles",
             session.can_edit() && !wire::is_at_rest(deformation))) {
    v1::ResetMeshRequest request;
    request.set_node(deformation.node());
    session.send<v1::ResetMeshResponse>(request);
  }
}

void MeshPanel::draw_weights(Session& session, const v1::MeshDeformation& deformation,
                             float height) {
  const std::vector<MeshExample>& examples = meshes_[shown_].mesh().examples;
  const auto& weights = deformation.weights();
  if (!drag_.held()) span_ = weight_span({weights.data(), weights.data() + weights.size()});
  list("weights", std::min<int>(std::ssize(examples), weights.size()), height, -1, [&](int i) {
    const float width = std::floor(0.64F * ImGui::GetContentRegionAvail().x);
    row(examples[i].name, {.reserve = width});
    ImGui::SameLine(0, 0);
    const double shown = std::abs(weights[i]) < 0.005 ? 0 : weights[i];  // No -0.00.
    const bool editable = i > 0 && session.can_edit();
    if (const auto weight =
            bar("bar", width, shown, span_, fmt::format("{:.2f}", shown), editable)) {
      v1::DragRequest step;
      *step.add_meshes() = set_example_weight(deformation, i, *weight);
      drag_.move(session, std::move(step));
    }
    if (i == 0) tip("The rest shape's weight: what the examples leave of 1");
    if (editable) tip("This example's weight. Drag it to blend by hand.");
  });
}

}  // namespace rigcast::viewer::panels
