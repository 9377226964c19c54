#include "panels/panels.h"

#include <algorithm>
#include <cmath>

#include "panels/bars.h"
#include "panels/browser.h"
#include "panels/cards.h"
#include "panels/dock.h"
#include "panels/inspector.h"
#include "panels/shelves.h"
#include "panels/sliders.h"
#include "panels/timeline.h"
#include "panels/widgets.h"

namespace rigcast::viewer::panels {
namespace {

constexpr ImGuiWindowFlags kBar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

struct Panels::Parts {
  Browser browser;
  Dock dock;
  Sliders sliders;
  Shelves shelves;
  Timeline timeline;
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
    free.max().y() -= bar - 1;
    begin_panel("timeline", {0, free.max().y()}, {window.x, bar}, kBar);
    timeline.draw(session, narrow);
    ImGui::End();
  }
  if (narrow) return;
  begin_panel("tools", {0, 0}, {window.x, bar}, kBar);
  if (draw_tool_bar(session, display)) help_shown = !help_shown;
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
  const float docked = dock.draw(session, {0, top}, {width, height});
  begin_panel("browser", {0, top}, {width, height - docked});
  browser.draw(session);
  ImGui::End();
  free.min().x() += width;
  if (session.skeleton() == nullptr) return;
  free.max().x() -= width;

  const float upper = std::round(std::min(0.43F * height, em(26)));
  begin_panel("inspector", {free.max().x(), top}, {width, upper + 1});
  draw_inspector(session, sliders);
  ImGui::End();
  begin_panel("shelves", {free.max().x(), top + upper}, {width, height - upper});
  shelves.draw(session, sliders);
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
  parts_->sliders.settle(session);
  parts_->dock.settle(session);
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
    parts_->timeline.play_or_pause(session);
  } else {
    return false;
  }
  return true;
}

bool Panels::help_shown() const { return parts_->help_shown; }

}  // namespace rigcast::viewer::panels
