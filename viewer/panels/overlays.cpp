#include "viewer/panels/overlays.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/scene/display.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

struct Notice {
  std::string headline;  // Empty for no notice.
  std::string detail;
  bool is_warning = false;
};

// A robot that seems to stand still may be moving, so this is said over the picture.
Notice quiet_stream_notice(const client::MirrorState& state) {
  for (const v1::JointStreamList::Stream& stream : state.joint_streams.streams()) {
    if (!stream.quiet()) continue;
    return {fmt::format("The stream from {} has gone quiet", stream.user()),
            "The joints are as it last reported them.", true};
  }
  return {};
}

Notice notice_for(const Session& session) {
  const client::MirrorState& state = *session.state();
  switch (state.status) {
    case client::MirrorStatus::kConnecting:
      return {fmt::format("Connecting to {}...", session.client().options().server)};
    case client::MirrorStatus::kLoading:
      // Setting a key reloads the structure, which should not flash a notice.
      if (state.skeleton) break;
      return {fmt::format("Loading {}...", session.rig())};
    case client::MirrorStatus::kLive:
      return quiet_stream_notice(state);
    case client::MirrorStatus::kNoRig:
      if (!session.rig().empty()) {
        return {fmt::format("The server has no rig named '{}'", session.rig()),
                "It will appear here once it is loaded."};
      }
      return {"The server has no rigs yet", session.view_only()
                                                ? "The first to be loaded will appear here."
                                                : "Open a URDF, glTF, BVH or .rig file from the "
                                                  "File menu, or drop one on this window."};
    case client::MirrorStatus::kDisconnected:
      return {state.skeleton ? "Connection lost; trying again" : "No connection; trying again",
              state.message, true};
    case client::MirrorStatus::kFailed:
      return {"The rig cannot be shown; trying again", state.message, true};
  }
  return {};
}

// `drop` places it: 0 at the top of the free space, 1 at the bottom. It takes no input.
void draw_notice(const Notice& notice, const Eigen::AlignedBox2f& free, float drop) {
  if (notice.headline.empty()) return;
  const float wrap = std::clamp(free.sizes().x() - em(4), em(), em(34));
  const ImVec2 headline = ImGui::CalcTextSize(notice.headline.c_str(), nullptr, false, wrap);
  const ImVec2 detail = ImGui::CalcTextSize(notice.detail.c_str(), nullptr, false, wrap);
  const float gap = em(0.5F);
  const ImVec2 size(std::max(headline.x, detail.x) + em(2),
                    headline.y + (notice.detail.empty() ? 0 : gap + detail.y) + em(1.6F));
  const float x = std::round(free.center().x() - size.x / 2);
  const float y = std::round(free.min().y() + em() + drop * (free.sizes().y() - size.y - em(2)));
  ImDrawList& canvas = *ImGui::GetForegroundDrawList();
  canvas.AddRectFilled({x, y}, {x + size.x, y + size.y}, theme::kOverlay, em(0.45F));
  canvas.AddText(nullptr, 0, {x + em(), y + em(0.8F)},
                 notice.is_warning ? theme::kOverlayWarning : theme::kOverlayHeadline,
                 notice.headline.c_str(), nullptr, wrap);
  canvas.AddText(nullptr, 0, {x + em(), y + em(0.8F) + headline.y + gap}, theme::kOverlayText,
                 notice.detail.c_str(), nullptr, wrap);
}

// A row without an effect is a heading.
using KeyRows = std::vector<std::pair<std::string, std::string>>;

KeyRows posing_keys() {
  return {{"Posing", ""},
          {"Click", "Select a part; with Ctrl, several"},
          {"Drag a part", "Pose it"},
          {"Arrows, rings", "Move along or turn about an axis"},
          {"I, K", "Move by IK, or turn one joint"},
          {"P", "Pin or unpin the selection"},
          {"O", "Add or remove a pole target"},
          {"L", "Lock or unlock its joint"},
          {"D", "Make drags avoid collisions, or not"},
          {"R", "Reset it and all below it"},
          {"Delete", "Picked keys, or a mesh handle"},
          {"Esc", "Cancel the drag, or stop a move"},
          {"Ctrl+Z", "Undo"},
          {"Ctrl+Shift+Z", "Redo"},
          {"Ctrl+click", "Type a slider's value"},
          {"Animating", ""},
          {"Space", "Play or pause"},
          {"Enter", "Set a key"},
          {"←, →", "Step by a frame"},
          {"↓, ↑", "Step by a key"},
          {"Ctrl+C, Ctrl+V", "Copy, paste the picked keys or pose"},
          {"Ctrl+Shift+V", "Paste the pose mirrored"},
          {"Ctrl+O, Ctrl+S", "Open, save"}};
}

KeyRows looking_keys() {
  KeyRows rows{{"Looking", ""},
               {"Drag the sky", "Orbit"},
               {"Right drag", "Pan"},
               {"Wheel", "Zoom to the pointer"},
               {"F, A", "Frame the selection, or all"},
               {"1, 2, 3, 4", "Front, back, left, right"},
               {"7, 8, 0", "Top, bottom, default view"},
               {"5", "Perspective or orthographic"}};
  for (const Toggle& toggle : kToggles) {
    rows.emplace_back(std::string(1, static_cast<char>(std::toupper(toggle.key))),
                      toggle.description);
  }
  rows.emplace_back("H", "Hide or show the panels");
  rows.emplace_back("?", "Close this list");
  return rows;
}

void draw_key_rows(const KeyRows& rows) {
  ImGui::BeginGroup();
  for (const auto& [keys, effect] : rows) {
    text(keys, effect.empty() ? theme::kOverlayAccent : theme::kOverlayHeadline);
    if (effect.empty()) continue;
    ImGui::SameLine(em(7.5F));
    text(effect, theme::kOverlayText);
  }
  ImGui::EndGroup();
}

}  // namespace

void draw_notices(const Session& session, const Eigen::AlignedBox2f& free) {
  draw_notice(notice_for(session), free, session.skeleton() != nullptr ? 0 : 0.5F);
  draw_notice({session.message().text, "", session.message().is_warning}, free, 1);
}

bool draw_help(bool view_only) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const KeyRows looking = looking_keys();
  const bool two_columns = !view_only && window.x > em(51);
  const ImVec2 size(std::min(em(two_columns ? 49 : 26), window.x - em()),
                    std::min(ImGui::GetTextLineHeightWithSpacing() * std::ssize(looking) + em(2),
                             window.y - em()));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, theme::kOverlay);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.45F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2F), em()});
  ImGui::SetNextWindowFocus();
  begin_panel("help", {std::round((window.x - size.x) / 2), std::round((window.y - size.y) / 2)},
              size);
  if (!view_only) draw_key_rows(posing_keys());
  if (two_columns) ImGui::SameLine(em(26.5F));
  draw_key_rows(looking);
  const bool dismissed =
      escape_pressed() || (ImGui::IsMouseClicked(0) && !ImGui::IsAnyItemHovered());
  ImGui::End();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();
  return !dismissed;
}

}  // namespace rigcast::viewer::panels
