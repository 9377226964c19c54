#include "panels/inspector.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kinematics/fk.h"
#include "model/rotation.h"
#include "panels/widgets.h"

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
  sliders.draw_joint(session, index);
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
