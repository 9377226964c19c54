#include "viewer/panels/widgets/controls.h"

#include <algorithm>
#include <cmath>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

constexpr int kMostMenuRows = 10;
constexpr theme::Color kNegativeBar{IM_COL32(240, 178, 120, 255), IM_COL32(150, 96, 48, 255)};

}  // namespace

std::optional<int> menu_rows(int count, const MenuRow& draw_row) {
  std::optional<int> clicked;
  const float height = (ImGui::GetFrameHeight() + 2) * std::clamp(count, 1, kMostMenuRows);
  list("rows", count, height, -1, [&](int i) {
    if (draw_row(i)) clicked = i;
  });
  if (clicked || escape_pressed()) {
    ImGui::CloseCurrentPopup();
  }
  return clicked;
}

std::optional<int> menu(const char* id, std::string_view shown, float width, int count,
                        const MenuRow& draw_row) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  std::optional<int> clicked;
  ImGui::PushID(id);
  ImGui::SetNextItemWidth(width);
  if (ImGui::BeginCombo("##menu", nullptr, ImGuiComboFlags_HeightLargest)) {
    clicked = menu_rows(count, draw_row);
    ImGui::EndCombo();
  }
  report_widget(id);
  ImGui::PopID();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  draw_fitted({corner.x + padding.x, corner.y + padding.y},
              width - padding.x - ImGui::GetFrameHeight(), shown, theme::kText, Cut::kSentence);
  return clicked;
}

bool pointer_worked_item() {
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  return ImGui::IsItemActivated() || (ImGui::IsItemActive() && (moved.x != 0 || moved.y != 0));
}

std::optional<double> bar(const char* id, float width, double value, Range span,
                          std::string_view reading, bool enabled) {
  const ImVec2 size(std::max(width, 1.0F), ImGui::GetFrameHeight());
  ImGui::InvisibleButton(id, size);
  report_widget(id, {.enabled = enabled});
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const auto x_of = [&](double at) {
    const double share = std::clamp((at - span.lower) / (span.upper - span.lower), 0.0, 1.0);
    return std::round(low.x + size.x * static_cast<float>(share));
  };
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float rounding = ImGui::GetStyle().FrameRounding;
  const bool lit = enabled && (ImGui::IsItemHovered() || ImGui::IsItemActive());
  canvas.AddRectFilled(low, high, lit ? theme::kHover : theme::kField, rounding);
  // Clipping a whole frame keeps the bar's ends square, except where it meets the frame's.
  canvas.PushClipRect({x_of(std::min(value, 0.0)), low.y}, {x_of(std::max(value, 0.0)), high.y},
                      true);
  canvas.AddRectFilled(low, high, value < 0 ? kNegativeBar : theme::kGrab, rounding);
  canvas.PopClipRect();
  if (span.lower < 0) {
    canvas.AddRectFilled({x_of(0), low.y}, {x_of(0) + em() / 15, high.y}, theme::kQuietText);
  }
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float used = std::min(width_of(reading), size.x - padding.x);
  draw_fitted({high.x - padding.x / 2 - used, low.y + padding.y}, used, reading, theme::kText,
              Cut::kSentence);

  if (!enabled || !pointer_worked_item()) return std::nullopt;
  return std::lerp(span.lower, span.upper,
                   std::clamp<double>((ImGui::GetMousePos().x - low.x) / size.x, 0, 1));
}

}  // namespace rigcast::viewer::panels
