#include "viewer/panels/widgets/widgets.h"

#include <imgui_internal.h>

#include <algorithm>
#include <cfloat>
#include <string>

namespace rigcast::viewer::panels {

float width_of(std::string_view words) {
  return words.empty() ? 0 : ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

void text(std::string_view words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(std::string(words).c_str());
  report_widget(words);
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 color) {
  ImGui::PushTextWrapPos(0);
  text(words, color);
  ImGui::PopTextWrapPos();
}

void heading(const char* title) { text(title, theme::kAccent); }

bool draw_fitted(ImVec2 corner, float width, std::string_view words, ImU32 color, Cut cut) {
  std::string line(words);
  std::ranges::replace(line, '\n', ' ');
  const bool too_wide = width_of(line) > width + 1;
  if (too_wide) line = shortened(line, width, em(6), cut, width_of);
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(color), line.c_str());
  return too_wide;
}

void fitted_text(std::string_view words, float width, ImU32 color) {
  const bool shortened = draw_fitted(ImGui::GetCursorScreenPos(), width, words, color);
  ImGui::Dummy({std::min(width, width_of(words)), em()});
  report_widget(words);
  if (shortened) tip(words);
}

void tip(std::string_view words) {
  if (words.empty() || ImGui::IsMouseDown(0) ||
      !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) {
    return;
  }
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(24));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool row(std::string_view name, const RowStyle& style) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x - style.reserve, 1.0F),
                    ImGui::GetFrameHeight());
  const bool clicked = ImGui::InvisibleButton("row", size);
  report_widget(name, {.selected = style.selected});
  if (style.selected || ImGui::IsItemHovered()) {
    ImGui::GetWindowDrawList()->AddRectFilled(corner, ImGui::GetItemRectMax(),
                                              style.selected ? theme::kPaleAccent : theme::kHover,
                                              ImGui::GetStyle().FrameRounding);
  }
  const float margin = em(0.3F);
  const float y = corner.y + ImGui::GetStyle().FramePadding.y;
  const float note_width = std::min(width_of(style.note), 0.4F * size.x);
  const float right = corner.x + size.x - margin - note_width;
  draw_fitted({right, y}, note_width, style.note, theme::kQuietText);
  const float left = corner.x + margin + style.indent;
  if (draw_fitted({left, y}, right - left - (note_width > 0 ? margin : 0), name, style.color,
                  style.cut)) {
    tip(name);
  }
  return clicked;
}

bool button(const char* label, std::string_view hint, bool enabled, bool lit) {
  ImGui::BeginDisabled(!enabled);
  if (lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, theme::kAccent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, theme::kAccent);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::kOverlayHeadline);
  }
  const bool clicked = ImGui::Button(label);
  report_widget({label, ImGui::FindRenderedTextEnd(label)}, {.selected = lit});
  if (lit) ImGui::PopStyleColor(3);
  ImGui::EndDisabled();
  tip(hint);
  return clicked;
}

float button_width(const char* label) {
  const ImGuiStyle& style = ImGui::GetStyle();
  return width_of(label) + 2 * style.FramePadding.x + style.ItemSpacing.x;
}

bool checkbox(const char* label, bool& checked) {
  const bool toggled = ImGui::Checkbox(label, &checked);
  report_widget(label, {.selected = checked});
  return toggled;
}

bool text_field(const char* id, const char* hint, std::span<char> buffer,
                ImGuiInputTextFlags flags) {
  ImGui::PushID(id);
  const bool result = ImGui::InputTextWithHint("##text", hint, buffer.data(), buffer.size(), flags);
  report_widget(id, {.selected = ImGui::IsItemActive()});
  ImGui::PopID();
  return result;
}

void begin_panel(const char* id, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

}  // namespace rigcast::viewer::panels
