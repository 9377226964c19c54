#include "viewer/panels/widgets/tabs.h"

#include <algorithm>

#include "viewer/panels/widgets/widgets.h"

namespace rigcast::viewer::panels {

void Tabs::draw(const std::vector<Tab>& tabs) {
  auto open = std::ranges::find_if(
      tabs, [&](const Tab& tab) { return tab.offered && tab.title == open_title_; });
  if (open == tabs.end()) open = tabs.begin();

  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  for (const Tab& tab : tabs) {
    if (!tab.offered) continue;
    if (&tab != tabs.data() && ImGui::GetItemRectMax().x + button_width(tab.title) <= right) {
      ImGui::SameLine();
    }
    if (button(tab.title, "", true, &tab == &*open)) open_title_ = tab.title;
  }
  ImGui::Separator();
  ImGui::PushID(open->title);
  open->draw();
  ImGui::PopID();
}

}  // namespace rigcast::viewer::panels
