#include "desktop.h"

#include <fmt/format.h>

#include <csignal>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace rigcast::test {
namespace {

// An XWD file starts with big-endian 32-bit fields, then a colour map, then the pixels.
enum XwdField { kHeaderBytes = 0, kBytesPerLine = 12, kColorCount = 19 };
constexpr std::size_t kXwdColorBytes = 12;

std::size_t xwd_field(const std::string& xwd, XwdField field) {
  std::size_t value = 0;
  for (int i = 0; i < 4; ++i) value = value << 8 | static_cast<std::uint8_t>(xwd.at(4 * field + i));
  return value;
}

}  // namespace

Desktop::Desktop(const Server& server, const std::vector<std::string>& viewer_arguments,
                 viewer::PixelSize size)
    : size_(size),
      xvfb_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
             fmt::format("{}x{}x24", size_.width, size_.height)}),
      on_display_(server.client_options()) {
  if (!xvfb_.wait_for_output("\n")) throw std::runtime_error("Xvfb failed: " + xvfb_.err());
  on_display_.environment["DISPLAY"] = fmt::format(":{}", std::stoi(xvfb_.out()));
  std::vector<std::string> command{program_path("rigcast-viewer"), "--size",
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
  if (!viewer_->running()) throw std::runtime_error("the viewer has ended: " + viewer_->err());
  const std::string xwd = run({"xwd", "-root", "-silent"}, on_display_).out;
  const std::size_t start =
      xwd_field(xwd, kHeaderBytes) + kXwdColorBytes * xwd_field(xwd, kColorCount);
  const std::size_t line_bytes = xwd_field(xwd, kBytesPerLine);
  viewer::Picture picture{size_, {}};
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      for (const int channel : {2, 1, 0}) {
        picture.rgba.push_back(xwd.at(start + y * line_bytes + 4 * x + channel));
      }
      picture.rgba.push_back(255);
    }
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

}  // namespace rigcast::test
