#pragma once

#include <imgui.h>

#include <span>
#include <string_view>

#include "viewer/panels/widgets/names.h"
#include "viewer/ui/theme.h"
#include "viewer/ui/widget_report.h"

// ImGui gives "##" in a label and "%" in text special meanings. These widgets show a string_view
// exactly as it is, so use them for whatever a user or a file has named. A `const char*` parameter
// is for the program's own words.
namespace rigcast::viewer::panels {

inline float em(float count = 1) { return count * ImGui::GetFontSize(); }
float width_of(std::string_view words);

void text(std::string_view words, ImU32 color = theme::kText);
void paragraph(std::string_view words, ImU32 color = theme::kQuietText);
void heading(const char* title);

// Draws one line, with an ellipsis if it is too wide. Returns whether it was.
bool draw_fitted(ImVec2 corner, float width, std::string_view words, ImU32 color = theme::kText,
                 Cut cut = Cut::kName);
// The same as an item, which shows the whole text when pointed at.
void fitted_text(std::string_view words, float width, ImU32 color = theme::kText);

// Shown while the last item is pointed at.
void tip(std::string_view words);

struct RowStyle {
  std::string_view note;  // At the right, in grey.
  bool selected = false;
  float indent = 0;
  float reserve = 0;  // Left free at the right, for a button on the same line.
  ImU32 color = theme::kText;
  Cut cut = Cut::kName;
};
// A line of a list, as high as a button. Returns whether it was clicked.
bool row(std::string_view name, const RowStyle& style = {});

bool button(const char* label, std::string_view hint, bool enabled = true, bool lit = false);
float button_width(const char* label);

// Returns whether it was toggled.
bool checkbox(const char* label, bool& checked);

// A line to type in, which shows `hint` while it is empty. Returns what ImGui::InputText() does.
bool text_field(const char* id, const char* hint, std::span<char> buffer,
                ImGuiInputTextFlags flags);

// A window that stays where it is put. End it with ImGui::End().
void begin_panel(const char* id, ImVec2 corner, ImVec2 size, ImGuiWindowFlags flags = 0);

// A scrolling list of rows as high as a button. Only those in sight are drawn, each under its own
// ID. A `height` of 0 takes the room that is left. Scrolls to row `reveal`, if there is one.
template <class DrawRow>
void list(const char* id, int count, float height, int reveal, DrawRow draw_row) {
  const WidgetGroup group(id);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ImGui::GetStyle().ItemSpacing.x, 2});
  if (ImGui::BeginChild(id, {0, height})) {
    const float pitch = ImGui::GetFrameHeightWithSpacing();
    const float top = pitch * static_cast<float>(reveal);
    const float room = ImGui::GetWindowHeight();
    if (reveal >= 0 && (top < ImGui::GetScrollY() || top + pitch > ImGui::GetScrollY() + room)) {
      ImGui::SetScrollY(top - (room - pitch) / 2);
    }
    ImGuiListClipper clipper;
    clipper.Begin(count, pitch);
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        ImGui::PushID(i);
        draw_row(i);
        ImGui::PopID();
      }
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleVar();
}

}  // namespace rigcast::viewer::panels
