#include "viewer/panels/joints/sliders.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/wire/pose.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

int decimals_of(const SliderField& field, bool narrow) {
  const bool coarse =
      field.unit == SliderField::kDegrees || field.range.upper - field.range.lower > 50;
  return (coarse ? 1 : 3) - (narrow ? 1 : 0);
}

// ImGui's knob would lie over the number, so a bar along the last item's foot stands in for it.
void draw_gauge(const SliderField& field) {
  if (field.range.lower == field.range.upper) return;
  const float r = em(0.2F);
  const float left = ImGui::GetItemRectMin().x + r + 2;
  const float right = ImGui::GetItemRectMax().x - r - 2;
  const auto x_of = [&](double value) {
    const double share = (value - field.range.lower) / (field.range.upper - field.range.lower);
    return std::lerp(left, right, static_cast<float>(std::clamp(share, 0.0, 1.0)));
  };
  const float x = x_of(field.value);
  const float foot = ImGui::GetItemRectMax().y;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled({std::min(x, x_of(0)), foot - r}, {std::max(x, x_of(0)), foot},
                       ImGui::GetColorU32(ImGuiCol_SliderGrab));
  canvas.AddTriangleFilled({x, foot - 1.8F * r}, {x + 1.5F * r, foot}, {x - 1.5F * r, foot},
                           theme::kAccent);
}

// Where the sliders of morph weights start. Their names may take up to 60% of the line.
float morph_column(const std::vector<SliderField>& fields) {
  float widest = 0;
  for (const SliderField& field : fields) {
    if (field.unit == SliderField::kWeight) widest = std::max(widest, width_of(field.label));
  }
  const float room = std::min(widest, 0.6F * ImGui::GetContentRegionAvail().x);
  return std::max(em(5.2F), ImGui::GetCursorPosX() + room + em(0.5F));
}

// A morph's name may be any length, so it is cut to fit and shown whole when pointed at.
void draw_morph_label(const std::string& name, float column) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = column - ImGui::GetCursorPosX() - em(0.4F);
  const bool cut = draw_fitted({corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, width, name,
                               theme::kQuietText);
  ImGui::Dummy({width, ImGui::GetFrameHeight()});
  if (cut) tip(name);
  ImGui::SameLine(column);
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
  std::vector<SliderField> fields = fields_of(session, joint);
  const int count = std::min<int>(std::ssize(fields), 3);
  const float room =
      std::floor((several_to_a_row_ ? 0.52F : 0.45F) * ImGui::GetContentRegionAvail().x);
  const bool locked = session.locked_joints().contains(described.name);
  ImU32 color = described.passive ? theme::kQuietText : theme::kText;
  if (locked) color = theme::kWarning;
  const std::vector<int> beyond_limits = client::nodes_beyond_limits(*session.state());
  if (std::ranges::find(beyond_limits, described.node) != beyond_limits.end())
    color = theme::kRecording;
  if (row(session.short_name(described.name),
          {.selected = described.node == session.selected_node(),
           .reserve = room,
           .color = color})) {
    session.select(described.node);
  }
  for (int i = 0; i < count; ++i) {
    ImGui::SameLine(0, 2);
    ImGui::SetNextItemWidth(room / static_cast<float>(count) - 2);
    slider(session, joint, fields, i, count > 1);
  }
}

void Sliders::draw_joint(Session& session, int joint) {
  std::vector<SliderField> fields = fields_of(session, joint);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 2});
  const float column_of_morphs = morph_column(fields);
  for (int i = 0; i < std::ssize(fields);) {
    const bool morph = fields[i].unit == SliderField::kWeight;
    // A translation's three sliders share a line.
    const int count = !morph && fields[i].label == "Move x" ? 3 : 1;
    if (morph) {
      draw_morph_label(fields[i].label, column_of_morphs);
    } else {
      ImGui::AlignTextToFramePadding();
      text(count > 1 ? "Move" : fields[i].label, theme::kQuietText);
      ImGui::SameLine(em(5.2F));
    }
    const float width = (ImGui::GetContentRegionAvail().x + 2) / static_cast<float>(count) - 2;
    for (int column = 0; column < count; ++column) {
      if (column > 0) ImGui::SameLine(0, 2);
      ImGui::SetNextItemWidth(width);
      slider(session, joint, fields, i++, false);
    }
  }
  ImGui::PopStyleVar();
}

std::vector<SliderField> Sliders::fields_of(const Session& session, int joint) const {
  const client::MirrorState& state = *session.state();
  if (drag_ && joint == held_joint_ && state.skeleton == held_skeleton_) return held_fields_;
  return read_slider_fields(*state.skeleton, state.skeleton->joints[joint], state.pose);
}

void Sliders::slider(Session& session, int joint, std::vector<SliderField>& fields, int index,
                     bool narrow) {
  SliderField& field = fields[index];
  const int decimals = decimals_of(field, narrow);
  const char* unit = field.unit == SliderField::kDegrees ? "°" : "";
  double shown = std::abs(field.value) < 0.5 * std::pow(10, -decimals) ? 0 : field.value;  // No -0.
  ImGui::PushID(joint);
  ImGui::PushID(index);
  ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 0.8F);
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0U);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0U);
  ImGui::BeginDisabled(!session.can_edit() || field.range.lower == field.range.upper);
  const bool moved = ImGui::SliderScalar(
      "##slider", ImGuiDataType_Double, &shown, &field.range.lower, &field.range.upper,
      fmt::format("%.{}f{}", decimals, unit).c_str(), ImGuiSliderFlags_AlwaysClamp);
  const WidgetGroup group(session.skeleton()->joints[joint].name);
  report_widget(field.label);
  if (moved) field.value = shown;
  ImGui::EndDisabled();
  ImGui::PopStyleColor(2);
  draw_gauge(field);
  ImGui::PopStyleVar();
  ImGui::PopID();
  ImGui::PopID();
  held_this_frame_ = held_this_frame_ || ImGui::IsItemActive();
  if (ImGui::IsItemHovered()) {
    tip(fmt::format("{}, from {:.4g}{} to {:.4g}{}. Ctrl+click to type.", field.label,
                    field.range.lower, unit, field.range.upper, unit));
  }
  if (!moved) return;

  if (!drag_) drag_ = std::make_shared<client::Drag>(session.client(), session.rig());
  held_skeleton_ = session.state()->skeleton;
  held_joint_ = joint;
  held_fields_ = fields;
  const SkeletonJoint& described = held_skeleton_->joints[joint];
  v1::DragRequest step;
  wire::write_values(described, values_from_fields(described, fields, session.state()->pose),
                     (*step.mutable_joints())[described.name]);
  drag_->move(session.with_avoidance(std::move(step)));
}

void Sliders::end_released_drag(Session& session) {
  const bool held = std::exchange(held_this_frame_, false);
  if (!drag_) return;
  if (const auto reply = drag_->latest(); reply && !reply->answer().open_loops().empty()) {
    session.say(fmt::format("Loop '{}' cannot close there", reply->answer().open_loops(0)), true);
  }
  if (const auto reply = drag_->latest();
      reply && !reply->answer().contacts().empty() && !reply->answer().colliding()) {
    const v1::Contact& contact = reply->answer().contacts(0);
    session.say(fmt::format("{} would hit {}", contact.node(), contact.other_node()), true);
  }
  if (escape_pressed()) {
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
