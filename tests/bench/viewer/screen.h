#pragma once

#include <xcb/xcb.h>

#include <chrono>
#include <string>

#include "tests/harness/process.h"

namespace rigcast::bench {

// An Xvfb of its own, with a pointer to move, that tells when a picture has been put on it.
class Screen {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr int kWidth = 1280;
  static constexpr int kHeight = 720;

  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  [[nodiscard]] const std::string& display() const { return display_; }

  // In pixels from the middle.
  void move_pointer(double right, double down);
  void set_button(bool pressed);

  // Returns false if none comes in time.
  bool wait_for_picture(std::chrono::milliseconds patience);

 private:
  void fake_input(int type, int detail, int x, int y);

  test::Process xvfb_;
  std::string display_;
  xcb_connection_t* connection_ = nullptr;
  xcb_window_t root_ = 0;
  int damage_event_ = 0;
};

}  // namespace rigcast::bench
