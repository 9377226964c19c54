#include "tests/bench/viewer/screen.h"

#include <fmt/format.h>
#include <poll.h>
#include <xcb/damage.h>
#include <xcb/xtest.h>

#include <csignal>
#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace rigcast::bench {

Screen::Screen()
    : xvfb_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0",
             fmt::format("{}x{}x24", kWidth, kHeight)}) {
  if (!xvfb_.wait_for_output("\n")) throw std::runtime_error("Xvfb failed: " + xvfb_.err());
  display_ = fmt::format(":{}", std::stoi(xvfb_.out()));
  connection_ = xcb_connect(display_.c_str(), nullptr);
  if (xcb_connection_has_error(connection_) != 0) throw std::runtime_error("cannot reach Xvfb");
  root_ = xcb_setup_roots_iterator(xcb_get_setup(connection_)).data->root;
  damage_event_ = xcb_get_extension_data(connection_, &xcb_damage_id)->first_event;
  xcb_discard_reply(connection_, xcb_damage_query_version(connection_, 1, 1).sequence);
  xcb_damage_create(connection_, xcb_generate_id(connection_), root_,
                    XCB_DAMAGE_REPORT_LEVEL_RAW_RECTANGLES);
  xcb_flush(connection_);
}

Screen::~Screen() {
  xcb_disconnect(connection_);
  // Killed outright, it would leave its socket behind.
  xvfb_.signal(SIGTERM);
  static_cast<void>(test::wait_until([&] { return !xvfb_.running(); }));
}

void Screen::move_pointer(double right, double down) {
  fake_input(XCB_MOTION_NOTIFY, 0, kWidth / 2 + static_cast<int>(right),
             kHeight / 2 + static_cast<int>(down));
}

void Screen::set_button(bool pressed) {
  fake_input(pressed ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, XCB_BUTTON_INDEX_1, 0, 0);
}

bool Screen::wait_for_picture(std::chrono::milliseconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  while (true) {
    using Event = std::unique_ptr<xcb_generic_event_t, void (*)(void*)>;
    while (const Event event{xcb_poll_for_event(connection_), std::free}) {
      if (event->response_type != damage_event_) continue;
      // A picture may come in strips, of which one reaches the bottom.
      const auto& area = reinterpret_cast<const xcb_damage_notify_event_t&>(*event).area;
      if (area.width == kWidth && area.y + area.height == kHeight) return true;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return false;
    pollfd readable{.fd = xcb_get_file_descriptor(connection_), .events = POLLIN};
    poll(&readable, 1, static_cast<int>(left.count()));
  }
}

void Screen::fake_input(int type, int detail, int x, int y) {
  xcb_test_fake_input(connection_, type, detail, XCB_CURRENT_TIME, root_, x, y, 0);
  xcb_flush(connection_);
}

}  // namespace rigcast::bench
