#include "viewer/panels/bars.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/scene/camera/navigation.h"
#include "viewer/session/collision_watch.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

void next_group() { ImGui::SameLine(0, em(1.2F)); }

void draw_selection_tools(Session& session) {
  const int node = session.selected_node();
  const bool ready = session.can_edit() && node >= 0;
  const std::string name = node >= 0 ? session.skeleton()->nodes[node].name : "";
  const int joint = node >= 0 ? session.skeleton()->nodes[node].joint : -1;
  const bool locked =
      joint >= 0 && session.locked_joints().contains(session.skeleton()->joints[joint].name);
  if (button("Pin", "Hold the selection in place, or let it go (P)", ready,
             session.has_pin(name))) {
    session.toggle_pin();
  }
  ImGui::SameLine();
  if (button("Pole", "Give an elbow or knee a target to point at (O)", ready,
             session.has_pin(Session::pole_name(name)))) {
    session.toggle_pole();
  }
  ImGui::SameLine();
  if (button("Lock", "Keep IK from moving the selection's joint (L)", ready, locked)) {
    session.toggle_lock();
  }
  next_group();
  if (button("Reset", "Return the selection and all below it to rest (R)", ready)) {
    session.reset_selection();
  }
}

void draw_tools(Session& session) {
  const bool live = session.can_edit();
  if (button("Move (IK)", "Drag a part, and the limb follows (I)", live,
             session.tool() == Tool::kIk)) {
    session.set_tool(Tool::kIk);
  }
  ImGui::SameLine();
  if (button("Turn (FK)", "Drag a part to turn its joint alone (K)", live,
             session.tool() == Tool::kFk)) {
    session.set_tool(Tool::kFk);
  }
  ImGui::SameLine();
  if (button("Avoid", "Make drags slide along what they meet, and never pass through (D)", live,
             session.avoids_collisions())) {
    session.toggle_avoiding();
  }
  next_group();
  draw_selection_tools(session);
  if (ImGui::GetWindowWidth() < em(62)) return;
  ImGui::SameLine();
  if (button("Reset all", "Return every joint to rest", live)) session.reset_pose();
  next_group();
  if (button("Undo", "Ctrl+Z", live)) session.undo();
  ImGui::SameLine();
  if (button("Redo", "Ctrl+Shift+Z", live)) session.redo();
}

std::optional<char32_t> draw_view_menu() {
  if (button("View", "Choose where to look from")) ImGui::OpenPopup("views");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetWindowHeight()}, ImGuiCond_Always,
                          {1, 0});
  ImGui::SetNextWindowSize({em(16), 0});
  if (!ImGui::BeginPopup("views")) return std::nullopt;
  std::optional<char32_t> chosen;
  const auto offer = [&](std::string name, char key) {
    name[0] = static_cast<char>(std::toupper(name[0]));
    ImGui::PushID(key);
    if (row(name, {.note = std::string(1, static_cast<char>(std::toupper(key)))})) chosen = key;
    ImGui::PopID();
  };
  for (const NamedView& view : kViews) offer(std::string(view.name), view.key);
  ImGui::Separator();
  offer("Perspective on or off", '5');
  offer("Frame the selection", 'f');
  offer("Frame all", 'a');
  if (chosen || escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

void draw_show_menu(Display& display) {
  if (button("Show", "Choose what is drawn")) ImGui::OpenPopup("show");
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x, ImGui::GetWindowHeight()},
                          ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize({em(20), 0});
  if (!ImGui::BeginPopup("show")) return;
  for (const Toggle& toggle : kToggles) {
    checkbox(std::string(toggle.description).c_str(), display.*toggle.shown);
    ImGui::SameLine(em(18));
    text(std::string(1, static_cast<char>(std::toupper(toggle.key))), theme::kQuietText);
  }
  if (escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

const char* connection_words(client::MirrorStatus status) {
  using enum client::MirrorStatus;
  if (status == kConnecting) return "Connecting to";
  if (status == kDisconnected) return "No connection to";
  return status == kFailed ? "Refused by" : "Connected to";
}

std::string other_users(const Session& session) {
  constexpr std::size_t kMostNames = 3;
  std::vector<std::string> names;
  for (const auto& user : session.state()->presence.users()) {
    if (user.name() != session.user()) names.push_back(user.name());
  }
  if (names.empty()) return "";
  if (names.size() > kMostNames) return fmt::format("with {} others", names.size());
  return fmt::format("with {}", fmt::join(names, ", "));
}

}  // namespace

ToolBarWishes draw_tool_bar(Session& session, Display& display) {
  if (session.view_only()) {
    ImGui::AlignTextToFramePadding();
    text("View only: your token lets you watch, inspect and export", theme::kQuietText);
  } else {
    draw_tools(session);
  }
  ImGui::SameLine(ImGui::GetWindowWidth() - em(0.3F) - button_width("View") - button_width("Show") -
                  button_width("? Keys"));
  const std::optional<char32_t> view_key = draw_view_menu();
  ImGui::SameLine();
  draw_show_menu(display);
  ImGui::SameLine();
  return {button("? Keys", ""), view_key};
}

void draw_status_line(const Session& session) {
  const client::MirrorState& state = *session.state();
  const bool is_warning = state.status == client::MirrorStatus::kDisconnected ||
                          state.status == client::MirrorStatus::kFailed;
  // What does not fit is left out, so the most useful comes first.
  const auto add = [](const std::string& words, ImU32 color = theme::kQuietText) {
    const float room = ImGui::GetWindowWidth() - ImGui::GetItemRectMax().x - em(1.8F);
    if (words.empty() || width_of(words) > room) return;
    ImGui::SameLine(0, em(1.4F));
    text(words, color);
  };
  text("●", is_warning ? theme::kWarning : theme::kAccent);
  ImGui::SameLine();
  fitted_text(
      fmt::format("{} {}", connection_words(state.status), session.client().current_server()),
      ImGui::GetContentRegionAvail().x, theme::kQuietText);
  if (state.status == client::MirrorStatus::kLoading) add("loading...");
  if (state.status != client::MirrorStatus::kLive) return;
  if (session.view_only()) add("view only", theme::kText);
  add(session.collided().summary,
      session.collided().nodes.empty() ? theme::kWarning : theme::kRecording);
  if (state.recording) {
    add(fmt::format("{} is recording {}{}", state.recording->user(), state.recording->clip(),
                    state.recording->full() ? " (full)" : ""),
        theme::kRecording);
  }
  for (const v1::JointStreamList::Stream& stream : state.joint_streams.streams()) {
    add(stream.user() + (stream.quiet() ? "'s stream is quiet" : " is streaming"),
        stream.quiet() ? theme::kWarning : theme::kAccent);
  }
  add(fmt::format("revision {}", state.revision));
  add(state.delay_s > 0 ? fmt::format("delay {:.1f} ms", 1000 * state.delay_s) : "delay –");
  tip("How long the last pose took from the server to here");
  add(fmt::format("as {} {}", session.user(), other_users(session)));
}

}  // namespace rigcast::viewer::panels
