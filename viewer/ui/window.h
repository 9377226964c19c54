#pragma once

#include <Eigen/Core>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "viewer/render/picture.h"
#include "viewer/scene/camera/input.h"

struct GLFWwindow;

namespace rigcast::viewer {

// The program's one window, with its OpenGL context current. For the main thread, except wake().
class Window {
 public:
  // Throws Error if there is no display, or no OpenGL 3.3 on it.
  Window(PixelSize size, const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Sleeps until something happens, wake() is called or the time is up. Returns the input since the
  // last call.
  std::vector<InputEvent> wait(std::optional<std::chrono::duration<double>> timeout);

  // Ends the current or the next wait(). Any thread may call it while a window exists.
  static void wake();

  // Whether the window has been resized or uncovered since the last call.
  bool take_damage();

  // The files that have been dropped on it since the last call.
  std::vector<std::filesystem::path> take_dropped_files();

  void set_title(const std::string& title);
  void present();

  [[nodiscard]] bool should_close() const;
  [[nodiscard]] PixelSize size() const;  // Zero when minimised.
  [[nodiscard]] GLFWwindow* handle() const { return handle_; }

 private:
  static Window& owner(GLFWwindow* handle);
  void listen();
  void add_button_event(int button, int action, int modifiers);
  void move_pointer(double x, double y);

  GLFWwindow* handle_ = nullptr;
  std::vector<InputEvent> events_;
  Eigen::Vector2d pointer_ndc_ = Eigen::Vector2d::Zero();
  bool damaged_ = true;
  std::vector<std::filesystem::path> dropped_files_;
};

}  // namespace rigcast::viewer
