#include "viewer/panels/joints/inspector.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "common/base/number.h"
#include "common/base/text.h"
#include "common/kinematics/fk.h"
#include "common/model/rotation.h"
#include "common/model/speed_limits.h"
#include "rigcast/v1/rig_service.pb.h"
#include "viewer/panels/widgets/widgets.h"

namespace rigcast::viewer::panels {
namespace {

// About the parent's x, then its y, then its z, as `euler_degrees` in a .rig file.
Eigen::Vector3d roll_pitch_yaw_degrees(const Eigen::Matrix3d& r) {
  const double level = std::hypot(r(0, 0), r(1, 0));
  const double pitch = std::atan2(-r(2, 0), level);
  const Eigen::Vector3d angles_rad =
      level < 1e-9
          ? Eigen::Vector3d(std::atan2(-r(1, 2), r(1, 1)), pitch, 0)
          : Eigen::Vector3d(std::atan2(r(2, 1), r(2, 2)), pitch, std::atan2(r(1, 0), r(0, 0)));
  return angles_rad * 180 / std::numbers::pi;
}

// A label and three cells, each set against its right edge.
template <class Cell>
void draw_triple(const char* label, ImU32 label_color, ImU32 color, Cell cell) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = (ImGui::GetContentRegionAvail().x - em(4)) / 3;
  for (int i = 0; i < 3; ++i) {
    const std::string words = cell(i);
    const float used = std::min(width_of(words), width - 2);
    draw_fitted({corner.x + em(4) + width * static_cast<float>(i + 1) - used, corner.y}, used,
                words, color);
  }
  text(label, label_color);
}

void draw_numbers(const char* label, const Eigen::Vector3d& numbers, int decimals,
                  const char* unit = "") {
  draw_triple(label, theme::kQuietText, theme::kText, [&](int i) {
    const bool shows_as_zero = std::abs(numbers[i]) < 0.5 * std::pow(10, -decimals);
    return fmt::format("{:.{}f}{}", shows_as_zero ? 0.0 : numbers[i], decimals, unit);
  });
}

void draw_transform(const char* title, const Eigen::Affine3d& transform, double rig_size) {
  draw_triple(title, theme::kText, theme::kQuietText,
              [](int i) { return std::string(1, "xyz"[i]); });
  const Trs parts = decompose(transform);
  const double extent = std::max(rig_size, parts.translation.cwiseAbs().maxCoeff());
  draw_numbers("Position", parts.translation,
               std::clamp(3 - static_cast<int>(std::floor(std::log10(extent))), 0, 4));
  draw_numbers("Rotation", roll_pitch_yaw_degrees(parts.rotation.toRotationMatrix()), 1, "°");
  tip("Roll, pitch and yaw: about x, then y, then z");
  if (!parts.scale.isOnes(1e-4)) draw_numbers("Scale", parts.scale, 3);
}

void set_speed_limit(Session& session, const SkeletonJoint& joint, std::string_view typed,
                     double unit) {
  const std::optional<double> speed = trim(typed).empty() ? 0 : to_number(typed);
  if (!speed) return session.say("A speed limit is a number, or nothing for no limit", true);
  v1::EditRigRequest request;
  v1::Edit::ChangeJoint& change = *request.add_edits()->mutable_change_joint();
  change.set_joint(joint.name);
  change.set_max_speed(*speed * unit);
  session.send<v1::EditRigResponse>(std::move(request));
}

void draw_speed_limit(Session& session, const SkeletonJoint& joint) {
  const bool slides = joint.kind == JointKind::kPrismatic;
  const double unit = slides ? 1 : std::numbers::pi / 180;
  // While the field is being typed in, ImGui keeps its text.
  std::array<char, 32> typed{};
  if (max_speed(joint) > 0)
    fmt::format_to_n(typed.data(), typed.size() - 1, "{:.5g}", max_speed(joint) / unit);
  ImGui::AlignTextToFramePadding();
  text(slides ? "Max /s" : "Max °/s", theme::kQuietText);
  ImGui::SameLine(em(5.2F));
  ImGui::SetNextItemWidth(-1);
  const ImGuiInputTextFlags flags =
      session.can_edit() ? ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll
                         : ImGuiInputTextFlags_ReadOnly;
  ImGui::PushID(joint.node);
  const bool entered = text_field("speed limit", "No speed limit", typed, flags);
  ImGui::PopID();
  if (entered) set_speed_limit(session, joint, typed.data(), unit);
}

void draw_joint_of(Session& session, int index, Sliders& sliders) {
  const Skeleton& skeleton = *session.skeleton();
  const SkeletonJoint& joint = skeleton.joints[index];
  const bool locked = session.locked_joints().contains(joint.name);
  ImGui::Separator();
  const bool own_name = joint.name != skeleton.nodes[joint.node].name;
  paragraph(fmt::format("{}: {}{}", own_name ? joint.name : "Joint", to_string(joint.kind),
                        locked ? ", locked" : ""),
            theme::kText);
  if (joint.leader >= 0) paragraph("It follows " + skeleton.joints[joint.leader].name + ".");
  for (const SkeletonLoop& loop : skeleton.loops) {
    if (!std::ranges::binary_search(loop.joints, index)) continue;
    paragraph(fmt::format("It {} loop {}.", joint.passive ? "is passive in" : "drives", loop.name));
  }
  sliders.draw_joint(session, index);
  if (is_scalar(joint.kind) || max_speed(joint) > 0) draw_speed_limit(session, joint);
}

}  // namespace

void draw_inspector(Session& session, Sliders& sliders) {
  heading("Inspector");
  const int node = session.selected_node();
  if (node < 0) {
    paragraph(session.view_only() ? "Click a part of the rig to inspect it."
                                  : "Click a part of the rig to inspect it, or drag it to pose.");
    return;
  }
  const Skeleton& skeleton = *session.skeleton();
  const Pose& pose = session.state()->pose;
  ImGui::SameLine(em(5.6F));
  fitted_text(skeleton.nodes[node].name, ImGui::GetContentRegionAvail().x);
  draw_transform("Local", parent_from_node(skeleton, pose, node), skeleton.size);
  draw_transform("World", world_from_node(skeleton, pose, node), skeleton.size);
  if (skeleton.nodes[node].joint >= 0) draw_joint_of(session, skeleton.nodes[node].joint, sliders);
}

}  // namespace rigcast::viewer::panels
