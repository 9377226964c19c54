#include "viewer/ui/window.h"

#include <glad/gl.h>
// After glad, so that GLFW leaves out the system's OpenGL header.

#include <GLFW/glfw3.h>

#include <algorithm>
#include <utility>

#include "common/base/error.h"

namespace rigcast::viewer {
namespace {

[[noreturn]] void fail_to_open() {
  const char* description = nullptr;
  glfwGetError(&description);
  const std::string reason = description != nullptr ? description : "OpenGL 3.3 is missing";
  glfwTerminate();
  fail(ErrorCode::kUnavailable,
       "cannot open a window ({}); --screenshot FILE.png works without a display", reason);
}

std::optional<Button> known_button(int button) {
  if (button == GLFW_MOUSE_BUTTON_LEFT) return Button::kLeft;
  if (button == GLFW_MOUSE_BUTTON_MIDDLE) return Button::kMiddle;
  if (button == GLFW_MOUSE_BUTTON_RIGHT) return Button::kRight;
  return std::nullopt;
}

// These repeat while their key is held.
std::optional<Command> stepping_command(int key) {
  if (key == GLFW_KEY_LEFT) return Command::kPreviousFrame;
  if (key == GLFW_KEY_RIGHT) return Command::kNextFrame;
  if (key == GLFW_KEY_DOWN) return Command::kPreviousKey;
  if (key == GLFW_KEY_UP) return Command::kNextKey;
  return std::nullopt;
}

std::optional<Command> known_command(int key, int scancode, int modifiers) {
  if (key == GLFW_KEY_ESCAPE) return Command::kCancel;
  if (key == GLFW_KEY_DELETE || key == GLFW_KEY_BACKSPACE) return Command::kDelete;
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) return Command::kSetKey;
  if ((modifiers & GLFW_MOD_CONTROL) == 0) return stepping_command(key);
  // GLFW's keys are places on a US keyboard, which serve where the layout has no Latin letters.
  const char* name = glfwGetKeyName(key, scancode);
  if (name != nullptr && name[0] >= 'a' && name[0] <= 'z') key = GLFW_KEY_A + (name[0] - 'a');
  const bool shift = (modifiers & GLFW_MOD_SHIFT) != 0;
  if (key == GLFW_KEY_Y) return Command::kRedo;
  if (key == GLFW_KEY_Z) return shift ? Command::kRedo : Command::kUndo;
  if (key == GLFW_KEY_C) return Command::kCopy;
  if (key == GLFW_KEY_V) return shift ? Command::kPasteMirrored : Command::kPaste;
  if (key == GLFW_KEY_O) return Command::kOpen;
  if (key == GLFW_KEY_S) return Command::kSave;
  return std::nullopt;
}

}  // namespace

Window::Window(PixelSize size, const std::string& title) {
  if (glfwInit() == GLFW_FALSE) fail_to_open();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
  // The scene is drawn into a RenderTarget, which has its own depth.
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  // The panels grow with the monitor's scale, so the window must too.
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "rigcast-viewer");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "rigcast-viewer");
  handle_ = glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr);
  if (handle_ == nullptr) fail_to_open();
  glfwMakeContextCurrent(handle_);
  if (gladLoadGL(glfwGetProcAddress) == 0) fail_to_open();
  glfwSwapInterval(1);
  listen();
}

Window::~Window() { glfwTerminate(); }

std::vector<InputEvent> Window::wait(std::optional<std::chrono::duration<double>> timeout) {
  if (!timeout) {
    glfwWaitEvents();
  } else if (timeout->count() > 0) {
    glfwWaitEventsTimeout(timeout->count());
  } else {
    glfwPollEvents();
  }
  return std::exchange(events_, {});
}

void Window::wake() { glfwPostEmptyEvent(); }

bool Window::take_damage() { return std::exchange(damaged_, false); }

std::vector<std::filesystem::path> Window::take_dropped_files() {
  return std::exchange(dropped_files_, {});
}

void Window::set_title(const std::string& title) { glfwSetWindowTitle(handle_, title.c_str()); }

void Window::present() { glfwSwapBuffers(handle_); }

bool Window::should_close() const { return glfwWindowShouldClose(handle_) == GLFW_TRUE; }

PixelSize Window::size() const {
  PixelSize size;
  glfwGetFramebufferSize(handle_, &size.width, &size.height);
  return size;
}

Window& Window::owner(GLFWwindow* handle) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(handle));
}

void Window::listen() {
  glfwSetWindowUserPointer(handle_, this);
  glfwSetWindowRefreshCallback(handle_, [](GLFWwindow* w) { owner(w).damaged_ = true; });
  glfwSetDropCallback(handle_, [](GLFWwindow* w, int count, const char** paths) {
    owner(w).dropped_files_.insert(owner(w).dropped_files_.end(), paths, paths + count);
  });
  glfwSetFramebufferSizeCallback(handle_,
                                 [](GLFWwindow* w, int, int) { owner(w).damaged_ = true; });
  glfwSetCursorPosCallback(handle_,
                           [](GLFWwindow* w, double x, double y) { owner(w).move_pointer(x, y); });
  glfwSetCursorEnterCallback(handle_, [](GLFWwindow* w, int entered) {
    if (entered == GLFW_FALSE) owner(w).events_.emplace_back(PointerLeave{});
  });
  glfwSetMouseButtonCallback(handle_, [](GLFWwindow* w, int button, int action, int modifiers) {
    owner(w).add_button_event(button, action, modifiers);
  });
  glfwSetScrollCallback(handle_, [](GLFWwindow* w, double, double notches) {
    owner(w).events_.emplace_back(Scroll{owner(w).pointer_ndc_, notches});
  });
  glfwSetKeyCallback(handle_, [](GLFWwindow* w, int key, int scancode, int action, int modifiers) {
    if (action == GLFW_RELEASE || (action == GLFW_REPEAT && !stepping_command(key))) return;
    if (const auto command = known_command(key, scancode, modifiers)) {
      owner(w).events_.emplace_back(*command);
    }
  });
  glfwSetCharCallback(handle_, [](GLFWwindow* w, unsigned character) {
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    owner(w).events_.emplace_back(Typed{character});
  });

  // The pointer may be pressed before it has moved.
  double x = 0;
  double y = 0;
  glfwGetCursorPos(handle_, &x, &y);
  move_pointer(x, y);
}

void Window::add_button_event(int button, int action, int modifiers) {
  const std::optional<Button> known = known_button(button);
  if (!known) return;
  // The last place reported is where the press was; asking now would give a later one.
  if (action == GLFW_PRESS) {
    events_.emplace_back(PointerPress{pointer_ndc_, *known, (modifiers & GLFW_MOD_SHIFT) != 0,
                                      (modifiers & GLFW_MOD_CONTROL) != 0});
  } else {
    events_.emplace_back(PointerRelease{*known});
  }
}

void Window::move_pointer(double x, double y) {
  int width = 0;
  int height = 0;
  glfwGetWindowSize(handle_, &width, &height);
  pointer_ndc_ = {2 * x / std::max(width, 1) - 1, 1 - 2 * y / std::max(height, 1)};
  events_.emplace_back(PointerMove{pointer_ndc_});
}

}  // namespace rigcast::viewer
