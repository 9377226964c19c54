#include "viewer/ui/theme.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace rigcast::viewer::theme {

namespace {

bool& darkness() {
  static bool dark = false;
  return dark;
}

}  // namespace

bool is_dark() { return darkness(); }

void set_dark(bool dark) {
  if (std::exchange(darkness(), dark) == dark) return;
  const ImGuiStyle painted = style();
  std::ranges::copy(painted.Colors, ImGui::GetStyle().Colors);
}

ImGuiStyle style() {
  ImGuiStyle style;
  if (!is_dark()) ImGui::StyleColorsLight(&style);
  style.WindowPadding = {10, 7};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 4};
  style.WindowMinSize = {8, 8};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 6;
  style.DisabledAlpha = 0.45F;

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(kText, {ImGuiCol_Text});
  paint(kQuietText, {ImGuiCol_TextDisabled});
  paint(kPanel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
  paint(kField, {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(kLine, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(kHover, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                 ImGuiCol_HeaderHovered});
  paint(kPaleAccent, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
  paint(kGrab, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(kAccent, {ImGuiCol_CheckMark});
  paint(0, {ImGuiCol_ScrollbarBg});
  return style;
}

}  // namespace rigcast::viewer::theme
