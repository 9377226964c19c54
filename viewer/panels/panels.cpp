#include "viewer/panels/panels.h"

#include <algorithm>
#include <cmath>

#include <utility>
#include "viewer/panels/bars.h"
#include "viewer/panels/examples/example_panels.h"
#include "viewer/panels/files/file_menu.h"
#include "viewer/panels/hierarchy/rig_browser.h"
#include "viewer/panels/joints/inspector.h"
#include "viewer/panels/joints/sliders.h"
#include "viewer/panels/overlays.h"
#include "viewer/panels/side_tabs.h"
#include "viewer/panels/timeline/timeline.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/shot/key_editor.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/session/shot/pose_clipboard.h"

namespace rigcast::viewer::panels {
namespace {

constexpr ImGuiWindowFlags kBar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

struct Panels::Parts {
  RigBrowser browser;
  ExamplePanels example_panels;
  Sliders sliders;
  SideTabs side_tabs;
  Timeline timeline;
  FileMenu file_menu;
  std::optional<char32_t> view_key;
  bool help_shown = false;
  bool hidden = false;

  // Each takes its room from `free`.
  void draw_bars(Session& session, Display& display, Eigen::AlignedBox2f& free);
  void draw_sides(Session& session, Eigen::AlignedBox2f& free);
};

void Panels::Parts::draw_bars(Session& session, Display& display, Eigen::AlignedBox2f& free) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float padding = ImGui::GetStyle().WindowPadding.y;
  const float bar = ImGui::GetFrameHeight() + 2 * padding;
  const bool narrow = window.x < em(50);

  const float status = em() + padding;
  free.max().y() -= status;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                      {ImGui::GetStyle().WindowPadding.x, std::floor(padding / 2)});
  begin_panel("status", {0, free.max().y()}, {window.x, status}, kBar);
  ImGui::PopStyleVar();
  draw_status_line(session);
  ImGui::End();

  const Skeleton* skeleton = session.skeleton();
  if (skeleton != nullptr && (!skeleton->clips.empty() || !(narrow || session.view_only()))) {
    const float height = Timeline::height(narrow);
    free.max().y() -= height - 1;
    begin_panel("timeline", {0, free.max().y()}, {window.x, height}, kBar);
    timeline.draw(session, narrow);
    ImGui::End();
  }
  if (narrow) return;
  begin_panel("tools", {0, 0}, {window.x, bar}, kBar);
  file_menu.draw_menu(session);
  ImGui::SameLine(0, em(1.2F));
  const ToolBarWishes wishes = draw_tool_bar(session, display);
  if (wishes.help) help_shown = !help_shown;
  if (wishes.view_key) view_key = wishes.view_key;
  ImGui::End();
  free.min().y() += bar;
}

void Panels::Parts::draw_sides(Session& session, Eigen::AlignedBox2f& free) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  if (window.x < em(64) || window.y < em(30)) return;
  const float width = std::round(std::clamp(0.2F * window.x, em(18), em(26)));
  // Neighbours share their borders.
  const float top = free.min().y() - 1;
  const float height = free.sizes().y() + 2;
  const float examples_height = example_panels.draw(session, {0, top}, {width, height});
  begin_panel("browser", {0, top}, {width, height - examples_height});
  browser.draw(session);
  ImGui::End();
  free.min().x() += width;
  if (session.skeleton() == nullptr) return;
  free.max().x() -= width;

  const float upper = std::round(std::min(0.43F * height, em(26)));
  begin_panel("inspector", {free.max().x(), top}, {width, upper + 1});
  draw_inspector(session, sliders);
  ImGui::End();
  begin_panel("tabs", {free.max().x(), top + upper}, {width, height - upper});
  side_tabs.draw(session, sliders);
  ImGui::End();
}

Panels::Panels() : parts_(std::make_unique<Parts>()) {}

Panels::~Panels() = default;

Eigen::AlignedBox2f Panels::draw(Session& session, Display& display) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  Eigen::AlignedBox2f free(Eigen::Vector2f::Zero(), Eigen::Vector2f(window.x, window.y));
  if (!parts_->hidden) {
    // The window is already of their colour, and blending it again is slow without a GPU.
    ImGui::PushStyleColor(ImGuiCol_WindowBg, 0U);
    parts_->draw_bars(session, display, free);
    parts_->draw_sides(session, free);
    ImGui::PopStyleColor();
  }
  parts_->sliders.end_released_drag(session);
  parts_->example_panels.end_released_drag(session);
  parts_->file_menu.draw_overlays(session, free);
  if (parts_->help_shown) {
    parts_->help_shown = draw_help(session.view_only());
  } else {
    draw_notices(session, free);
  }
  return free;
}

bool Panels::handle_key(char32_t character, Session& session) {
  if (character == '?') {
    parts_->help_shown = !parts_->help_shown;
  } else if (character == 'h') {
    parts_->hidden = !parts_->hidden;
  } else if (character == ' ') {
    session.playhead().play_or_pause();
  } else {
    return false;
  }
  return true;
}

bool Panels::handle_command(Command command, Session& session) {
  using enum Command;
  KeyEditor& keys = session.keys();
  const bool has_picks = !keys.picked_s().empty();
  if (command == kSetKey) {
    keys.set_key();
  } else if (command == kPreviousFrame || command == kNextFrame) {
    session.playhead().step(command == kNextFrame ? 1 : -1);
  } else if (command == kPreviousKey || command == kNextKey) {
    keys.step_to_key(command == kNextKey);
  } else if (command == kDelete && has_picks) {
    keys.delete_keys();
  } else if (command == kCancel && has_picks) {
    keys.pick({});
  } else if (command == kCopy && has_picks) {
    keys.copy_picked();
  } else if (command == kCopy) {
    keys.forget_copy();
    session.pose_clipboard().copy();
  } else if (command == kPaste && keys.has_copy()) {
    keys.paste();
  } else if (command == kPaste || command == kPasteMirrored) {
    session.pose_clipboard().paste(command == kPasteMirrored);
  } else if (command == kOpen) {
    parts_->file_menu.open();
  } else if (command == kSave) {
    parts_->file_menu.save(session);
  } else {
    return false;
  }
  return true;
}

std::optional<char32_t> Panels::take_view_key() {
  return std::exchange(parts_->view_key, std::nullopt);
}

bool Panels::has_overlay() const { return parts_->help_shown || parts_->file_menu.is_asking(); }

}  // namespace rigcast::viewer::panels
