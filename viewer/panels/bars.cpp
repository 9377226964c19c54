#include "panels/bars.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "panels/widgets.h"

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
  next_group();
  draw_selection_tools(session);
  ImGui::SameLine();
  if (button("Reset all", "Return every joint to rest", live)) session.reset_pose();
  next_group();
  if (button("Undo", "Ctrl+Z", live)) session.undo();
  ImGui::SameLine();
  if (button("Redo", "Ctrl+Shift+Z", live)) session.redo();
}

void draw_show_menu(Display& display) {
  if (button("Show", "Choose what is drawn")) ImGui::OpenPopup("show");
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x, ImGui::GetWindowHeight()},
                          ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize({em(18), 0});
  if (!ImGui::BeginPopup("show")) return;
  for (const Toggle& toggle : kToggles) {
    ImGui::Checkbox(std::string(toggle.description).c_str(), &(display.*toggle.shown));
    ImGui::SameLine(em(16));
    text(std::string(1, static_cast<char>(std::toupper(toggle.key))), theme::kQuietText);
  }
  if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

const char* connection_words(client::MirrorStatus status) {
  using enum client::MirrorStatus;
  if (status == kConnecting) return "Connecting to";
  if (status == kDisconnected) return "No connection to";
  return status == kFailed ? "Refused by" : "Connected to";
}

std::string company(const Session& session) {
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

bool draw_tool_bar(Session& session, Display& display) {
  if (session.view_only()) {
    ImGui::AlignTextToFramePadding();
    text("View only: your token lets you watch and inspect", theme::kQuietText);
  } else {
    draw_tools(session);
  }
  ImGui::SameLine(ImGui::GetWindowWidth() - em(0.3F) - button_width("Show") -
                  button_width("? Keys"));
  draw_show_menu(display);
  ImGui::SameLine();
  return button("? Keys", "");
}

void draw_status_line(const Session& session) {
  const client::MirrorState& state = *session.state();
  const bool trouble = state.status == client::MirrorStatus::kDisconnected ||
                       state.status == client::MirrorStatus::kFailed;
  // What does not fit is left out, so the most useful comes first.
  const auto add = [](const std::string& words, ImU32 color = theme::kQuietText) {
    const float room = ImGui::GetWindowWidth() - ImGui::GetItemRectMax().x - em(1.8F);
    if (words.empty() || width_of(words) > room) return;
    ImGui::SameLine(0, em(1.4F));
    text(words, color);
  };
  text("●", trouble ? theme::kWarning : theme::kAccent);
  ImGui::SameLine();
  fitted_text(
      fmt::format("{} {}", connection_words(state.status), session.client().options().server),
      ImGui::GetContentRegionAvail().x, theme::kQuietText);
  if (state.status == client::MirrorStatus::kLoading) add("loading...");
  if (state.status != client::MirrorStatus::kLive) return;
  if (session.view_only()) add("view only", theme::kText);
  if (state.recording) {
    add(fmt::format("{} is recording {}{}", state.recording->user(), state.recording->clip(),
                    state.recording->full() ? " (full)" : ""),
        theme::kRecording);
  }
  add(fmt::format("revision {}", state.revision));
  add(state.delay_s > 0 ? fmt::format("delay {:.1f} ms", 1000 * state.delay_s) : "delay –");
  tip("How long the last pose took from the server to here");
  add(fmt::format("as {} {}", session.user(), company(session)));
}

}  // namespace rigcast::viewer::panels
