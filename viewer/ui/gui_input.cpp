#include "viewer/ui/gui_input.h"

#include <glad/gl.h>
// After glad, so that GLFW leaves out the system's OpenGL header.

#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>

#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer {
namespace {

// One frame acts on an event, and the next shows what came of it.
constexpr int kFramesForAnEvent = 2;

GuiInput& current_input() { return *static_cast<GuiInput*>(ImGui::GetIO().UserData); }

// The callbacks that the window had set.
struct {
  GLFWcursorposfun move;
  GLFWcursorenterfun enter;
  GLFWmousebuttonfun button;
  GLFWscrollfun scroll;
  GLFWkeyfun key;
  GLFWcharfun character;
} chained;

Modifiers modifiers_among(const std::set<int>& keys) {
  const auto either = [&](int left, int right) {
    return keys.contains(left) || keys.contains(right);
  };
  return {.control = either(GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL),
          .shift = either(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
          .super = either(GLFW_KEY_LEFT_SUPER, GLFW_KEY_RIGHT_SUPER)};
}

}  // namespace

bool gui_covers(ImVec2 point) {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  return !context.OpenPopupStack.empty() ||
         std::any_of(context.Windows.begin(), context.Windows.end(), [&](const ImGuiWindow* w) {
           return w->Active && (w->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 &&
                  w->OuterRectClipped.Contains(point);
         });
}

GuiInput::GuiInput(GLFWwindow* window) {
  ImGui::GetIO().UserData = this;
  disable_imgui_input_pacing();
  double start_x = 0;
  double start_y = 0;
  glfwGetCursorPos(window, &start_x, &start_y);
  newest_pointer_ = fed_pointer_ = ImVec2(start_x, start_y);

  chained.move = glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
    if (chained.move != nullptr) chained.move(w, x, y);
    current_input().push({.kind = Event::kMove, .amount = ImVec2(x, y)});
  });
  chained.enter = glfwSetCursorEnterCallback(window, [](GLFWwindow* w, int entered) {
    if (chained.enter != nullptr) chained.enter(w, entered);
    if (entered == GLFW_FALSE && !current_input().holding_panel_) {
      current_input().push({.kind = Event::kMove, .amount = {-1, -1}});
    }
  });
  chained.button =
      glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int modifiers) {
        if (chained.button != nullptr) chained.button(w, button, action, modifiers);
        if (button != GLFW_MOUSE_BUTTON_LEFT) return;
        current_input().push({.kind = Event::kButton, .down = action == GLFW_PRESS});
      });
  chained.scroll = glfwSetScrollCallback(window, [](GLFWwindow* w, double x, double y) {
    if (chained.scroll != nullptr) chained.scroll(w, x, y);
    current_input().push({.kind = Event::kScroll, .amount = ImVec2(x, y)});
  });
  chained.key =
      glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int scan, int action, int modifiers) {
        if (chained.key != nullptr) chained.key(w, key, scan, action, modifiers);
        if (key == GLFW_KEY_UNKNOWN) return;
        current_input().push({.kind = Event::kKey, .code = key, .down = action != GLFW_RELEASE});
      });
  chained.character = glfwSetCharCallback(window, [](GLFWwindow* w, unsigned character) {
    if (chained.character != nullptr) chained.character(w, character);
    current_input().push({.kind = Event::kCharacter, .code = static_cast<int>(character)});
  });
}

void GuiInput::push(const Event& event) {
  const bool over_panel = gui_covers(newest_pointer_);
  if (event.kind == Event::kScroll && !over_panel) return;
  if (event.kind == Event::kButton) holding_panel_ = event.down && over_panel;
  if (event.kind == Event::kMove) {
    newest_pointer_ = event.amount;
    if (!events_.empty() && events_.back().kind == Event::kMove) events_.pop_back();
  }
  events_.push_back(event);
  if (event.kind != Event::kMove || over_panel || holding_panel_ || gui_covers(newest_pointer_)) {
    frames_owed_ = kFramesForAnEvent;
  }
}

void GuiInput::feed() {
  // A frame takes one press or release, or a run of moves, of scrolls or of characters.
  const auto run_of = [&](Event::Kind kind) {
    return !events_.empty() && events_.front().kind == kind && kind != Event::kButton &&
           kind != Event::kKey;
  };
  while (!events_.empty()) {
    const Event event = events_.front();
    events_.pop_front();
    apply(event);
    // Keys that merely type text need no frames of their own.
    const bool plain_key = event.kind == Event::kKey && event.code < GLFW_KEY_ESCAPE &&
                           !ImGui::GetIO().KeyCtrl && !ImGui::GetIO().KeySuper;
    if (!plain_key && !run_of(event.kind)) break;
  }
  give_imgui_pointer(fed_pointer_, fed_button_);
  frames_owed_ = events_.empty() ? std::max(frames_owed_ - 1, 0) : kFramesForAnEvent;
}

void GuiInput::apply(const Event& event) {
  switch (event.kind) {
    case Event::kMove:
      fed_pointer_ = event.amount;
      break;
    case Event::kButton:
      fed_button_ = event.down;
      ++buttons_fed_;
      break;
    case Event::kScroll:
      give_imgui_scroll(event.amount);
      break;
    case Event::kKey:
      if (event.down) {
        fed_keys_.insert(event.code);
      } else {
        fed_keys_.erase(event.code);
      }
      give_imgui_key(event.code, event.down, modifiers_among(fed_keys_));
      break;
    case Event::kCharacter:
      ImGui::GetIO().AddInputCharacter(event.code);
      break;
  }
}

}  // namespace rigcast::viewer
