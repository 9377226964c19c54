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

// Titles that wrap onto further lines, where ImGui's tabs would be cut short, and the open panel.
class Tabs {
 public:
  // The first must be offered. It stands in while the open one is not.
  void draw(const std::vector<Tab>& tabs);

 private:
  std::string open_title_;
};

}  // namespace rigcast::viewer::panels
