#include "ui/notices.h"

#include <imgui.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace rigcast::viewer {
namespace {

constexpr ImU32 kCardColor = IM_COL32(32, 38, 48, 236);
constexpr ImU32 kTextColor = IM_COL32(214, 220, 229, 255);
constexpr ImU32 kHeadlineColor = IM_COL32(255, 255, 255, 255);
constexpr ImU32 kTroubleColor = IM_COL32(255, 190, 92, 255);
constexpr ImU32 kHintColor = IM_COL32(78, 88, 104, 255);

void draw_card(ImVec2 corner, ImVec2 size) {
  ImGui::GetForegroundDrawList()->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                                                kCardColor, 0.45F * ImGui::GetFontSize());
}

void draw_text(ImVec2 corner, ImU32 color, const std::string& text, float wrap_width = 0) {
  ImGui::GetForegroundDrawList()->AddText(nullptr, 0, corner, color, text.c_str(), nullptr,
                                          wrap_width);
}

std::vector<std::pair<std::string, std::string>> key_rows(const Display& display) {
  std::vector<std::pair<std::string, std::string>> rows{
      {"Drag", "Orbit"},
      {"Right drag", "Pan (or Shift and drag)"},
      {"Wheel", "Zoom to the pointer"},
      {"F, A", "Frame the selection, or all"},
      {"1, 2, 3, 4", "Front, back, left, right"},
      {"7, 8, 0", "Top, bottom, default view"},
      {"5", "Perspective or orthographic"},
  };
  for (const Toggle& toggle : kToggles) {
    rows.emplace_back(std::string(1, static_cast<char>(toggle.key - 'a' + 'A')),
                      std::string(toggle.description) + (display.*toggle.shown ? " (on)" : ""));
  }
  rows.emplace_back("?", "Close this list");
  return rows;
}

}  // namespace

void draw_notice(const Notice& notice, bool at_top) {
  if (notice.headline.empty()) return;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float em = ImGui::GetFontSize();
  const float wrap_width = std::clamp(window.x - 4 * em, em, 34 * em);
  const ImVec2 headline = ImGui::CalcTextSize(notice.headline.c_str(), nullptr, false, wrap_width);
  const ImVec2 detail = ImGui::CalcTextSize(notice.detail.c_str(), nullptr, false, wrap_width);
  const float gap = 0.5F * em;
  const ImVec2 size(std::max(headline.x, detail.x) + 2 * em,
                    headline.y + (notice.detail.empty() ? 0 : gap + detail.y) + 2 * em);
  const ImVec2 corner((window.x - size.x) / 2, at_top ? em : (window.y - size.y) / 2);
  draw_card(corner, size);
  draw_text({corner.x + em, corner.y + em}, notice.trouble ? kTroubleColor : kHeadlineColor,
            notice.headline, wrap_width);
  draw_text({corner.x + em, corner.y + em + headline.y + gap}, kTextColor, notice.detail,
            wrap_width);
}

void draw_key_hint() {
  const float em = ImGui::GetFontSize();
  draw_text({0.7F * em, ImGui::GetIO().DisplaySize.y - 1.6F * em}, kHintColor,
            "Press ? for the keys");
}

void draw_key_help(const Display& display) {
  const auto rows = key_rows(display);
  const float em = ImGui::GetFontSize();
  const float line = 1.3F * em;
  draw_card({em, em}, {22 * em, line * static_cast<float>(rows.size()) + 1.7F * em});
  float y = 2 * em;
  for (const auto& [keys, effect] : rows) {
    draw_text({2 * em, y}, kHeadlineColor, keys);
    draw_text({8 * em, y}, kTextColor, effect);
    y += line;
  }
}

}  // namespace rigcast::viewer
