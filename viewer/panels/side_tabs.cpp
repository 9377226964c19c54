#include "viewer/panels/side_tabs.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/polled_lists.h"
#include "viewer/session/shot/key_editor.h"
#include "viewer/session/shot/pose_clipboard.h"
#include "viewer/ui/widget_report.h"

namespace rigcast::viewer::panels {
namespace {

const char* pin_kind(const v1::Goal& goal) {
  switch (goal.kind_case()) {
    case v1::Goal::kAim:
      return "aim";
    case v1::Goal::kAlign:
      return "align";
    case v1::Goal::kPole:
      return "pole";
    case v1::Goal::kCenterOfMass:
      return "balance";
    case v1::Goal::KIND_NOT_SET:
      return "goal";  // Of a kind that is newer than this viewer.
    case v1::Goal::kPose:
      break;
  }
  if (!goal.pose().has_rotation()) return "position";
  return goal.pose().has_position() ? "pose" : "rotation";
}

float room_to_remove(const Session& session) { return session.view_only() ? 0 : button_width("×"); }

bool remove_button(const Session& session, const char* hint) {
  if (session.view_only()) return false;
  ImGui::SameLine();
  return button("×", hint, session.can_edit());
}

void draw_pins(Session& session) {
  const auto& pins = session.state()->pins.pins();
  if (pins.empty()) {
    paragraph(session.view_only()
                  ? "Nothing is pinned."
                  : "Nothing is pinned. Select a part and press P to hold it in place while the "
                    "rest moves.");
    return;
  }
  if (!session.view_only() && button("Remove all", "", session.can_edit())) {
    v1::UpdatePinsRequest request;
    request.set_clear(true);
    session.send<v1::UpdatePinsResponse>(request);
  }
  const int node = session.selected_node();
  list("pins", pins.size(), 0, -1, [&](int i) {
    const v1::Goal& goal = pins[i].goal();
    const bool selected = node >= 0 && session.skeleton()->nodes[node].name == goal.node();
    if (row(session.short_name(pins[i].name()),
            {.note = pin_kind(goal), .selected = selected, .reserve = room_to_remove(session)})) {
      session.select(goal.node());
    }
    if (remove_button(session, "Remove this pin")) {
      v1::UpdatePinsRequest request;
      request.add_remove(pins[i].name());
      session.send<v1::UpdatePinsResponse>(request);
    }
  });
}

void draw_clipboard(Session& session) {
  PoseClipboard& clipboard = session.pose_clipboard();
  if (button("Copy", "The pose of the selection and all below it, or else all of it (Ctrl+C)")) {
    session.keys().forget_copy();
    clipboard.copy();
  }
  const bool ready = session.can_edit() && clipboard.has_copy();
  ImGui::SameLine();
  if (button("Paste", "Ctrl+V", ready)) clipboard.paste(false);
  ImGui::SameLine();
  if (button("Paste mirrored", "Ctrl+Shift+V", ready && session.humanoid().body))
    clipboard.paste(true);
}

void apply_pose(Session& session, const std::string& name, bool to_selection) {
  if (to_selection && session.selected_node() < 0)
    return session.say("Click a part of the rig first");
  v1::ApplyNamedPoseRequest request;
  request.set_name(name);
  if (to_selection) {
    for (const int node : session.selected_nodes())
      request.add_subtrees(session.skeleton()->nodes[node].name);
  }
  session.send<v1::ApplyNamedPoseResponse>(request);
}

std::string local_time(std::time_t unix_time_s) {
  std::tm parts{};
  localtime_r(&unix_time_s, &parts);
  std::array<char, 32> words{};
  return {words.data(), std::strftime(words.data(), words.size(), "%F %T", &parts)};
}

// The lists are polled, so just after a switch of rig they still describe the previous one.
bool lists_match_rig(const Session& session) {
  return session.lists().subject.rig_id == session.state()->rig_id;
}

}  // namespace

void SideTabs::draw(Session& session, Sliders& sliders) {
  // A new panel is one more line here.
  tabs_.draw({
      {"Joints", [&] { sliders.draw_all(session); }},
      {"Pins", [&] { draw_pins(session); }},
      {"Poses", [&] { draw_poses(session); }},
      {"History", [&] { draw_history(session); }},
      {"Body", [&] { body_.draw(session); }, BodyPanel::suits(session)},
  });
}

void SideTabs::draw_poses(Session& session) {
  if (!lists_match_rig(session)) return;
  const auto& poses = session.lists().poses;
  if (!session.view_only()) {
    draw_clipboard(session);
    ImGui::SetNextItemWidth(-button_width("Replace"));
    const bool entered =
        text_field("pose name", "Name this pose", pose_name_, ImGuiInputTextFlags_EnterReturnsTrue);
    const std::string name = pose_name_.data();
    const bool taken = std::ranges::find(poses, name, &PolledLists::NamedPose::name) != poses.end();
    const bool ready = session.can_edit() && !name.empty();
    ImGui::SameLine();
    if (button(taken ? "Replace" : "Save", "", ready) || (entered && ready)) {
      v1::SaveNamedPoseRequest request;
      request.set_name(name);
      request.set_replace(taken);
      session.send<v1::SaveNamedPoseResponse>(request);
      pose_name_ = {};
    }
  }
  if (poses.empty()) {
    paragraph("No poses are saved.");
  } else if (!session.view_only()) {
    checkbox("Apply to the selection only", applies_to_selection_);
  }
  const float room_to_move = session.view_only() ? 0 : button_width("Move there");
  list("poses", std::ssize(poses), 0, -1, [&](int i) {
    if (row(poses[i].name,
            {.note = poses[i].user, .reserve = room_to_move + room_to_remove(session)}) &&
        session.can_edit()) {
      apply_pose(session, poses[i].name, applies_to_selection_);
    }
    if (!session.view_only()) {
      const WidgetGroup group(poses[i].name);
      ImGui::SameLine();
      if (button("Move there", "Plan a motion that is free of collisions, and play it",
                 session.can_edit())) {
        session.move_to(poses[i].name);
      }
    }
    if (remove_button(session, "Delete this pose")) {
      v1::DeleteNamedPoseRequest request;
      request.set_name(poses[i].name);
      session.send<v1::DeleteNamedPoseResponse>(request);
    }
  });
}

void SideTabs::draw_history(Session& session) {
  if (!lists_match_rig(session)) return;
  const auto& history = session.lists().history;
  const auto chosen = std::ranges::find(history, chosen_revision_, &PolledLists::Change::revision);
  if (!session.view_only() &&
      button("Restore", "Make the whole rig as it was after the chosen change",
             session.can_edit() && chosen != history.end())) {
    v1::RestoreRevisionRequest request;
    request.set_revision(chosen_revision_);
    session.send<v1::RestoreRevisionResponse>(request);
  }
  if (!session.view_only()) ImGui::SameLine();
  text(chosen == history.end() ? "Newest first" : local_time(chosen->unix_time_s),
       theme::kQuietText);
  list("history", std::ssize(history), 0, -1, [&](int i) {
    const PolledLists::Change& change = history[i];
    if (row(fmt::format("{}  {}", change.revision, change.summary),
            {.note = change.user,
             .selected = change.revision == chosen_revision_,
             .cut = Cut::kSentence})) {
      chosen_revision_ = change.revision;
    }
  });
}

}  // namespace rigcast::viewer::panels
