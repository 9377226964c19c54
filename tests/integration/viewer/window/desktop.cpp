#include "tests/integration/viewer/window/desktop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace rigcast::test {
namespace {

// Xvfb keeps its screen in an XWD file. That has big-endian 32-bit fields, then a colour map, then
// the pixels.
enum XwdField { kHeaderBytes = 0, kBytesPerLine = 12, kColorCount = 19 };
constexpr std::size_t kXwdColorBytes = 12;

std::size_t xwd_field(const std::string& xwd, XwdField field) {
  std::size_t value = 0;
  for (int i = 0; i < 4; ++i) value = value << 8 | static_cast<std::uint8_t>(xwd.at(4 * field + i));
  return value;
}

}  // namespace

Desktop::Desktop(const Server& server, const std::vector<std::string>& viewer_arguments,
                 viewer::PixelSize size, const std::filesystem::path& data_home)
    : size_(size),
      xvfb_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir",
             folder_.path(), "-screen", "0", fmt::format("{}x{}x24", size_.width, size_.height)}),
      on_display_(server.client_options()) {
  if (!xvfb_.wait_for_output("\n")) throw std::runtime_error("Xvfb failed: " + xvfb_.err());
  on_display_.environment["DISPLAY"] = fmt::format(":{}", std::stoi(xvfb_.out()));
  // GLFW 3.4 would otherwise prefer the Wayland desktop of whoever runs the tests.
  on_display_.environment["XDG_SESSION_TYPE"] = "x11";
  on_display_.environment["XDG_DATA_HOME"] = data_home.empty() ? folder_.path() : data_home;
  std::vector<std::string> command{program_path("rigcast-viewer"), "--widget-report",
                                   folder_.path() / "widgets", "--size",
                                   fmt::format("{}x{}", size_.width, size_.height)};
  command.insert(command.end(), viewer_arguments.begin(), viewer_arguments.end());
  viewer_ = std::make_unique<Process>(command, on_display_);
}

Desktop::~Desktop() {
  viewer_.reset();
  // Killed outright, it would leave its socket behind.
  xvfb_.signal(SIGTERM);
  static_cast<void>(wait_until([&] { return !xvfb_.running(); }));
}

viewer::Picture Desktop::capture() const {
  check_running();
  const std::string xwd = read_file(folder_.path() / "Xvfb_screen0");
  const std::size_t start =
      xwd_field(xwd, kHeaderBytes) + kXwdColorBytes * xwd_field(xwd, kColorCount);
  const std::size_t line_bytes = xwd_field(xwd, kBytesPerLine);
  viewer::Picture picture{size_, std::vector<std::uint8_t>(4 * size_.width * size_.height, 255)};
  std::uint8_t* rgba = picture.rgba.data();
  for (int y = 0; y < size_.height; ++y) {
    const char* bgrx = &xwd.at(start + y * line_bytes);
    for (int x = 0; x < size_.width; ++x, bgrx += 4, rgba += 4)
      std::reverse_copy(bgrx, bgrx + 3, rgba);
  }
  return picture;
}

std::string Desktop::title() const {
  return xdotool({"search", "--class", "rigcast-viewer", "getwindowname"}).out;
}

long Desktop::viewer_cpu_ticks() const {
  // User and system time are the 14th and 15th fields; see proc(5).
  std::ifstream stat(fmt::format("/proc/{}/stat", viewer_->pid()));
  const std::vector<std::string> fields{std::istream_iterator<std::string>(stat), {}};
  return std::stol(fields.at(13)) + std::stol(fields.at(14));
}

Finished Desktop::xdotool(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  return run(arguments, on_display_);
}

void Desktop::move_pointer(double x, double y) const {
  xdotool({"mousemove", std::to_string(std::lround(x)), std::to_string(std::lround(y))});
}

void Desktop::focus() const {
  xdotool({"search", "--class", "rigcast-viewer", "windowfocus", "--sync"});
}

std::optional<Widget> Desktop::find(const std::string& name) const {
  std::istringstream in(widget_report());
  Widget widget;
  while (in >> std::quoted(widget.name) >> widget.left >> widget.top >> widget.right >>
         widget.bottom >> widget.enabled >> widget.selected >> widget.under_pointer) {
    if (widget.name == name) return widget;
  }
  return std::nullopt;
}

Widget Desktop::wait_for(const std::string& name) const {
  return wait_for(name, [](const Widget&) { return true; });
}

void Desktop::wait_until_selected(const std::string& name) const {
  wait_for(name, [](const Widget& widget) { return widget.selected; });
}

void Desktop::wait_for_revision(std::uint64_t revision) const {
  wait_for(fmt::format("status/revision {}", revision));
}

Widget Desktop::point_at(const std::string& name, double across) const {
  std::optional<std::pair<double, double>> aimed;
  return wait_for(name, [&](const Widget& widget) {
    // The pointer follows a widget that moves, as one may when a list above it grows.
    const std::pair place(std::lerp(widget.left, widget.right, across),
                          std::midpoint(widget.top, widget.bottom));
    if (std::exchange(aimed, place) != place) move_pointer(place.first, place.second);
    return widget.under_pointer && widget.enabled;
  });
}

void Desktop::click(const std::string& name, double across) const {
  point_at(name, across);
  // xdotool's own click sleeps for a tenth of a second.
  xdotool({"mousedown", "1", "mouseup", "1"});
}

Widget Desktop::wait_for(const std::string& name,
                         const std::function<bool(const Widget&)>& ready) const {
  std::optional<Widget> widget;
  const bool came = wait_until([&] {
    widget = find(name);
    return widget && ready(*widget);
  });
  if (came) return *widget;
  throw std::runtime_error(fmt::format("the widget '{}' is {}. The window has:\n{}", name,
                                       widget ? "not ready" : "missing", widget_report()));
}

std::string Desktop::widget_report() const {
  check_running();
  const std::filesystem::path file = folder_.path() / "widgets";
  return std::filesystem::exists(file) ? read_file(file) : "";
}

void Desktop::check_running() const {
  if (!viewer_->running()) throw std::runtime_error("the viewer has ended: " + viewer_->err());
}

}  // namespace rigcast::test
