#pragma once

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <set>

struct GLFWwindow;

namespace rigcast::viewer {

// Whether a point lies on one of the last frame's panels, or a menu is open.
bool gui_covers(ImVec2 point);

// Queues the window's events and gives ImGui at most one press or release a frame, so that a click
// or a key that falls between two slow frames is not lost. It also knows when input needs a frame.
class GuiInput {
 public:
  explicit GuiInput(GLFWwindow* window);

  // Call just before ImGui::NewFrame().
  void feed();

  [[nodiscard]] bool wants_frame() const { return frames_owed_ > 0; }
  // Presses and releases of the left button that ImGui has been given.
  [[nodiscard]] std::uint64_t buttons_fed() const { return buttons_fed_; }

 private:
  struct Event {
    enum Kind { kMove, kButton, kScroll, kKey, kCharacter } kind;
    int code = 0;
    bool down = false;
    ImVec2 amount;
  };

  void push(const Event& event);
  void apply(const Event& event);

  std::deque<Event> events_;
  ImVec2 newest_pointer_{-1, -1};
  ImVec2 fed_pointer_{-1, -1};
  bool fed_button_ = false;
  std::set<int> fed_keys_;  // Those that are down, by GLFW's codes.
  bool holding_panel_ = false;
  int frames_owed_ = 0;
  std::uint64_t buttons_fed_ = 0;
};

}  // namespace rigcast::viewer
