#include "panels/sliders.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "panels/widgets.h"
#include "wire/pose.h"

namespace rigcast::viewer::panels {
namespace {

int decimals_of(const Dial& dial, bool narrow) {
  const bool coarse = dial.unit == Dial::kDegrees || dial.range.upper - dial.range.lower > 50;
  return (coarse ? 1 : 3) - (narrow ? 1 : 0);
}

// ImGui's knob would lie over the number, so a bar along the last item's foot stands in for it.
void draw_gauge(const Dial& dial) {
  if (dial.range.lower == dial.range.upper) return;
  const float r = em(0.2F);
  const float left = ImGui::GetItemRectMin().x + r + 2;
  const float right = ImGui::GetItemRectMax().x - r - 2;
  const auto x_of = [&](double value) {
    const double share = (value - dial.range.lower) / (dial.range.upper - dial.range.lower);
    return std::lerp(left, right, static_cast<float>(std::clamp(share, 0.0, 1.0)));
  };
  const float x = x_of(dial.value);
  const float foot = ImGui::GetItemRectMax().y;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({std::min(x, x_of(0)), foot - r}, {std::max(x, x_of(0)), foot},
                       ImGui::GetColorU32(ImGuiCol_SliderGrab));
  canvas.AddTriangleFilled({x, foot - 1.8F * r}, {x + 1.5F * r, foot}, {x - 1.5F * r, foot},
                           theme::kAccent);
}

}  // namespace

void Sliders::draw_all(Session& session) {
  const Skeleton& skeleton = *session.skeleton();
  if (listed_ != session.state()->skeleton) {
    listed_ = session.state()->skeleton;
    moving_joints_.clear();
    several_to_a_row_ =
        std::ranges::any_of(skeleton.joints, [](const auto& joint) { return joint.width > 1; });
    for (int i = 0; i < std::ssize(skeleton.joints); ++i) {
      if (skeleton.joints[i].width > 0) moving_joints_.push_back(i);
    }
  }
  if (moving_joints_.empty()) {
    paragraph("This rig has no joints that move.");
    return;
  }
  int reveal = -1;
  const int node = session.selected_node();
  if (std::exchange(revealed_node_, node) != node && node >= 0) {
    const auto found = std::ranges::find(moving_joints_, skeleton.nodes[node].joint);
    if (found != moving_joints_.end()) reveal = found - moving_joints_.begin();
  }
  list("joints", std::ssize(moving_joints_), 0, reveal,
       [&](int i) { draw_row(session, moving_joints_[i]); });
}

void Sliders::draw_row(Session& session, int joint) {
  const SkeletonJoint& described = session.skeleton()->joints[joint];
  std::vector<Dial> dials = dials_of(session, joint);
  const int count = std::min<int>(std::ssize(dials), 3);
  const float room =
      std::floor((several_to_a_row_ ? 0.52F : 0.45F) * ImGui::GetContentRegionAvail().x);
  const bool locked = session.locked_joints().contains(described.name);
  if (row(described.name, {.selected = described.node == session.selected_node(),
                           .reserve = room,
                           .color = locked ? theme::kWarning : theme::kText})) {
    session.select(described.node);
  }
  for (int i = 0; i < count; ++i) {
    ImGui::SameLine(0, 2);
    ImGui::SetNextItemWidth(room / static_cast<float>(count) - 2);
    slider(session, joint, dials, i, count > 1);
  }
}

void Sliders::draw_joint(Session& session, int joint) {
  std::vector<Dial> dials = dials_of(session, joint);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 2});
  for (int i = 0; i < std::ssize(dials);) {
    // A translation's three dials share a line.
    const int count = dials[i].label == "Move x" ? 3 : 1;
    ImGui::AlignTextToFramePadding();
    text(count > 1 ? "Move" : dials[i].label, theme::kQuietText);
    ImGui::SameLine(em(5.2F));
    const float width = (ImGui::GetContentRegionAvail().x + 2) / static_cast<float>(count) - 2;
    for (int column = 0; column < count; ++column) {
      if (column > 0) ImGui::SameLine(0, 2);
      ImGui::SetNextItemWidth(width);
      slider(session, joint, dials, i++, false);
    }
  }
  ImGui::PopStyleVar();
}

std::vector<Dial> Sliders::dials_of(const Session& session, int joint) const {
  const client::MirrorState& state = *session.state();
  if (drag_ && joint == held_joint_ && state.skeleton == held_skeleton_) return held_dials_;
  return read_dials(*state.skeleton, state.skeleton->joints[joint], state.pose);
}

void Sliders::slider(Session& session, int joint, std::vector<Dial>& dials, int index,
                     bool narrow) {
  Dial& dial = dials[index];
  const int decimals = decimals_of(dial, narrow);
  const char* unit = dial.unit == Dial::kDegrees ? "°" : "";
  double shown = std::abs(dial.value) < 0.5 * std::pow(10, -decimals) ? 0 : dial.value;  // No -0.
  ImGui::PushID(joint);
  ImGui::PushID(index);
  ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 0.8F);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0U);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0U);
  ImGui::BeginDisabled(!session.can_edit() || dial.range.lower == dial.range.upper);
  const bool moved = ImGui::SliderScalar(
      "##dial", ImGuiDataType_Double, &shown, &dial.range.lower, &dial.range.upper,
      fmt::format("%.{}f{}", decimals, unit).c_str(), ImGuiSliderFlags_AlwaysClamp);
  if (moved) dial.value = shown;
  ImGui::EndDisabled();
  ImGui::PopStyleColor(2);
  draw_gauge(dial);
  ImGui::PopStyleVar();
  ImGui::PopID();
  ImGui::PopID();
  held_this_frame_ = held_this_frame_ || ImGui::IsItemActive();
  if (ImGui::IsItemHovered()) {
    tip(fmt::format("{}, from {:.4g}{} to {:.4g}{}. Ctrl+click to type.", dial.label,
                    dial.range.lower, unit, dial.range.upper, unit));
  }
  if (!moved) return;

  if (!drag_) drag_ = std::make_shared<client::Drag>(session.client(), session.rig());
  held_skeleton_ = session.state()->skeleton;
  held_joint_ = joint;
  held_dials_ = dials;
  const SkeletonJoint& described = held_skeleton_->joints[joint];
  v1::DragRequest step;
  wire::write_values(described, dialled_values(described, dials, session.state()->pose),
                     (*step.mutable_joints())[described.name]);
  drag_->move(std::move(step));
}

void Sliders::settle(Session& session) {
  const bool held = std::exchange(held_this_frame_, false);
  if (!drag_) return;
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) {
    drag_->cancel();
    ImGui::ClearActiveID();
  } else if (held) {
    return;
  }
  drag_->commit();
  held_skeleton_.reset();
  session.run([drag = std::move(drag_)](const client::Client&, const client::CallOptions&) {
    drag->finish();
    return std::string();
  });
}

}  // namespace rigcast::viewer::panels
