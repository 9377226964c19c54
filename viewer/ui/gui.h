#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>
#include <memory>

#include "viewer/ui/window.h"

namespace rigcast::viewer {

class GuiInput;

// Dear ImGui, set up for a window that draws only when it must.
class Gui {
 public:
  // The window keeps getting all of its input.
  explicit Gui(const Window& window);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  // Fills the window with the panels' colour, calls `describe`, which may draw into the window too,
  // and then draws what that has asked ImGui for.
  void draw(const std::function<void()>& describe);

  // Whether a press there is ImGui's: it is on a panel, or a menu is open.
  [[nodiscard]] bool covers(const Eigen::Vector2d& ndc) const;
  [[nodiscard]] bool wants_keyboard() const { return typing_; }
  // Whether Esc would close a menu or let go of a slider.
  [[nodiscard]] bool wants_escape() const;
  // How many presses and releases of the left button its frames have acted on.
  [[nodiscard]] std::uint64_t buttons_seen() const;
  // Whether input is waiting for a frame, or the layout has yet to settle.
  [[nodiscard]] bool wants_frame() const;

 private:
  void follow_scale();
  void check_layout();

  GLFWwindow* window_;
  std::unique_ptr<GuiInput> input_;
  float scale_ = 0;
  double layout_ = 0;
  bool settled_ = true;
  bool typing_ = false;
};

}  // namespace rigcast::viewer
