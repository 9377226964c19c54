#include "viewer/panels/body_panel.h"

#include <utility>
#include <vector>

#include <algorithm>
#include "rigcast/v1/rig_service.pb.h"
#include "viewer/panels/widgets/controls.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/body_jobs.h"
#include "viewer/session/polled_lists.h"

namespace rigcast::viewer::panels {
namespace {

std::string selected_name(const Session& session) {
  return session.selected_node() < 0 ? "" : session.skeleton()->nodes[session.selected_node()].name;
}

void draw_posing(Session& session) {
  checkbox("Natural", session.body_settings().natural);
  tip("Drags keep to human ranges, and share a reach as a person would");
  ImGui::SameLine();
  checkbox("Floor", session.body_settings().has_floor);
  tip("Drags stop the feet at the floor");
  ImGui::SameLine();
  if (button("Relax", "Let the arms and the head take an easy pose", session.can_edit())) {
    v1::ApplyIkRequest request;
    request.mutable_problem()->set_rig(session.rig());
    request.mutable_problem()->set_natural(true);
    request.mutable_problem()->set_root_motion(false);
    session.run([request](const client::Client& client, const client::CallOptions& options) {
      client.call<v1::ApplyIkResponse>(request, options);
      return std::string();
    });
  }
}

void draw_retargeting(Session& session) {
  std::vector<std::string> others;
  for (const PolledLists::ListedRig& rig : session.lists().rigs) {
    if (rig.name != session.rig()) others.push_back(rig.name);
  }
  const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  const auto choose = [&](const char* title) {
    return menu(title, title, width, static_cast<int>(others.size()),
                [&](int i) { return row(others[i]); });
  };
  if (others.empty()) {
    paragraph("Load a capture as a second rig to take its pose or its clip.");
  } else {
    if (const auto i = choose("Pose from")) session.run(take_pose_job(session.rig(), others[*i]));
    ImGui::SameLine();
    if (const auto i = choose("Clip from")) session.run(take_clip_job(session.rig(), others[*i]));
  }
  const auto& playback = session.state()->playback;
  if (button("Lock feet", "Make a copy of the clip that is playing, in which the feet do not slide",
             session.can_edit() && playback)) {
    session.run(lock_feet_job(session.rig(), playback->clip()));
  }
}

void send_bones(Session& session, const std::map<std::string, std::string>& nodes, bool resets) {
  v1::EditRigRequest request;
  v1::Edit::SetBones& edit = *request.add_edits()->mutable_set_bones();
  edit.set_reset(resets);
  for (const auto& [role, node] : nodes) {
    v1::Bone& bone = *edit.add_bones();
    bone.set_role(role);
    bone.set_node(node);
  }
  session.send<v1::EditRigResponse>(request);
}

}  // namespace

bool BodyPanel::suits(const Session& session) {
  constexpr std::size_t kLimbBones = 12;
  return session.skeleton() != nullptr &&
         (session.humanoid().body || session.skeleton()->joints.size() >= kLimbBones);
}

void BodyPanel::draw(Session& session) {
  if (std::exchange(rig_id_, session.state()->rig_id) != session.state()->rig_id)
    corrections_.clear();
  if (!session.humanoid().body) {
    paragraph("This is not a humanoid: " + session.humanoid().reason +
              ". If it is one, name the bones of its arms and legs.");
  } else if (!session.view_only()) {
    draw_posing(session);
    draw_mirroring(session);
    draw_retargeting(session);
  }
  draw_bone_map(session);
}

void BodyPanel::draw_mirroring(Session& session) {
  const std::string subtree = mirrors_selection_ ? selected_name(session) : "";
  const auto offer = [&](const char* label, const char* hint, v1::Mirroring mirroring) {
    if (button(label, hint, session.can_edit() && !(mirrors_selection_ && subtree.empty()))) {
      session.run(mirror_job(session.rig(), mirroring, subtree));
    }
    ImGui::SameLine();
  };
  offer("Flip", "Swap the left and the right side", v1::MIRRORING_FLIP);
  offer("L to R", "Copy the left side to the right", v1::MIRRORING_LEFT_TO_RIGHT);
  offer("R to L", "Copy the right side to the left", v1::MIRRORING_RIGHT_TO_LEFT);
  checkbox("Part", mirrors_selection_);
  tip("Mirror only the selected part and what hangs from it");
}

void BodyPanel::draw_map_buttons(Session& session) {
  const std::vector<BoneCorrection>& stored = session.skeleton()->rig->bones;
  std::erase_if(corrections_, [&](const auto& entry) {
    return std::ranges::any_of(stored, [&](const BoneCorrection& bone) {
      return bone.role == entry.first && bone.node == entry.second;
    });
  });
  if (button("Apply", "Store the bones that you have set",
             session.can_edit() && !corrections_.empty())) {
    send_bones(session, corrections_, false);
  }
  ImGui::SameLine();
  if (button("Forget", "Drop all corrections, and recognise the bones afresh",
             session.can_edit() && !(corrections_.empty() && stored.empty()))) {
    corrections_.clear();
    if (!stored.empty()) send_bones(session, {}, true);
  }
}

void BodyPanel::draw_bone_map(Session& session) {
  heading("Bone map");
  if (!session.view_only()) draw_map_buttons(session);
  const std::vector<humanoid::ListedBone> bones =
      humanoid::list_bones(*session.skeleton(), session.humanoid());
  const std::string selected = selected_name(session);
  list("bones", static_cast<int>(bones.size()), 0, -1, [&](int i) {
    const std::string role = bones[i].role.name();
    const bool is_unsent = corrections_.contains(role);
    const std::string node = is_unsent ? corrections_.at(role) : bones[i].node;
    const std::string note = role + (is_unsent               ? " (not applied)"
                                     : bones[i].is_corrected ? " (corrected)"
                                                             : "");
    if (row(node.empty() ? "none" : session.short_name(node),
            {.note = note,
             .selected = !node.empty() && node == selected,
             .reserve = session.view_only() ? 0 : button_width("Set"),
             .color = node.empty() ? theme::kQuietText : theme::kText})) {
      session.select(node);
    }
    if (session.view_only()) return;
    const WidgetGroup group(role);
    ImGui::SameLine();
    if (button("Set", "Give this role to the selected node or, with none selected, to no node",
               session.can_edit())) {
      corrections_[role] = selected;
    }
  });
}

}  // namespace rigcast::viewer::panels
