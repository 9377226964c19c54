#pragma once

#include <functional>

#include "ui/window.h"

namespace rigcast::viewer {

// Dear ImGui, set up for a window.
class Gui {
 public:
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  // Draws what `describe` asks ImGui for, over the bound framebuffer.
  void draw(const std::function<void()>& describe);
};

}  // namespace rigcast::viewer
