#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rigcast::viewer::panels {

struct Tab {
  const char* title;
  std::function<void()> draw;
  bool offered = true;  // For a panel that suits only some rigs.
};

// A row of tab titles above the open tab. The titles wrap onto further lines, where ImGui's own
// tabs would be cut short.
class Tabs {
 public:
  // The first tab must always be offered. It is shown whenever the chosen one is not offered.
  void draw(const std::vector<Tab>& tabs);

 private:
  std::string open_title_;
};

}  // namespace rigcast::viewer::panels
