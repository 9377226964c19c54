#include "panels/shelves.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "panels/widgets.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "session/survey.h"

namespace rigcast::viewer::panels {
namespace {

const char* pin_kind(const v1::Goal& goal) {
  if (goal.has_aim()) return "aim";
  if (goal.has_align()) return "align";
  if (goal.has_pole()) return "pole";
  if (goal.has_center_of_mass()) return "balance";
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
    if (row(pins[i].name(),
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

std::string local_time(std::time_t unix_time_s) {
  std::tm parts{};
  localtime_r(&unix_time_s, &parts);
  std::array<char, 32> words{};
  return {words.data(), std::strftime(words.data(), words.size(), "%F %T", &parts)};
}

// The survey trails the mirror, so just after a switch it is still about the rig before.
bool surveyed(const Session& session) {
  return session.survey().subject.rig_id == session.state()->rig_id;
}

}  // namespace

void Shelves::draw(Session& session, Sliders& sliders) {
  // A new panel is one more line here.
  tabs_.draw({
      {"Joints", [&] { sliders.draw_all(session); }},
      {"Pins", [&] { draw_pins(session); }},
      {"Poses", [&] { draw_poses(session); }},
      {"History", [&] { draw_history(session); }},
  });
}

void Shelves::draw_poses(Session& session) {
  if (!surveyed(session)) return;
  const auto& poses = session.survey().poses;
  if (!session.view_only()) {
    ImGui::SetNextItemWidth(-button_width("Replace"));
    const bool entered =
        ImGui::InputTextWithHint("##name", "Name this pose", pose_name_.data(), pose_name_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue);
    const std::string name = pose_name_.data();
    const bool taken = std::ranges::find(poses, name, &Survey::NamedPose::name) != poses.end();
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
    paragraph("Click a pose to take it up.");
  }
  list("poses", std::ssize(poses), 0, -1, [&](int i) {
    if (row(poses[i].name, {.note = poses[i].user, .reserve = room_to_remove(session)}) &&
        session.can_edit()) {
      v1::ApplyNamedPoseRequest request;
      request.set_name(poses[i].name);
      session.send<v1::ApplyNamedPoseResponse>(request);
    }
    if (remove_button(session, "Delete this pose")) {
      v1::DeleteNamedPoseRequest request;
      request.set_name(poses[i].name);
      session.send<v1::DeleteNamedPoseResponse>(request);
    }
  });
}

void Shelves::draw_history(Session& session) {
  if (!surveyed(session)) return;
  const auto& history = session.survey().history;
  const auto chosen = std::ranges::find(history, chosen_revision_, &Survey::Change::revision);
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
    const Survey::Change& change = history[i];
    if (row(fmt::format("{}  {}", change.revision, change.summary),
            {.note = change.user,
             .selected = change.revision == chosen_revision_,
             .cut = Cut::kSentence})) {
      chosen_revision_ = change.revision;
    }
  });
}

}  // namespace rigcast::viewer::panels
