#include "viewer/panels/examples/example_panels.h"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {

float ExamplePanels::draw(Session& session, ImVec2 column_corner, ImVec2 column_size) {
  if (session.skeleton() == nullptr) return 0;
  const bool has_mesh = mesh_.follow(session);
  const bool has_style = StylePanel::offered(session);
  if (!has_mesh && !has_style) return 0;

  const float height = std::min(content_height_, std::round(0.72F * column_size.y));
  const float room = (has_mesh && has_style ? 0.3F : 0.55F) * column_size.y;
  const ImGuiStyle& style = ImGui::GetStyle();
  // The height is a frame late, which must not flash a scroll bar.
  begin_panel("examples", {column_corner.x, column_corner.y + column_size.y - height},
              {column_size.x, height},
              height < content_height_ ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoScrollbar);
  if (has_mesh) mesh_.draw(session, room);
  if (has_mesh && has_style) ImGui::Separator();
  if (has_style) {
    const float widest = column_size.x - 2 * style.WindowPadding.x;
    style_.draw(session, std::round(std::min({widest, room, 0.38F * column_size.y})));
  }
  content_height_ = std::ceil(ImGui::GetCursorPosY() - style.ItemSpacing.y + style.WindowPadding.y);
  held_ = ImGui::IsAnyItemActive() && ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows);
  ImGui::End();
  return height - 1;  // Neighbours share their borders.
}

void ExamplePanels::end_released_drag(Session& session) {
  const bool held = std::exchange(held_, false);
  const bool cancelled = held && escape_pressed();
  if (held && !cancelled) return;
  if (cancelled) ImGui::ClearActiveID();
  mesh_.end_drag(session, !cancelled);
  session.style_controller().end_drag(!cancelled);
}

}  // namespace rigcast::viewer::panels
