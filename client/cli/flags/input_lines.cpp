#include "client/cli/flags/input_lines.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"

namespace rigcast::cli {
namespace {

constexpr std::size_t kMaxLineBytes = 1 << 16;
constexpr int kPollMs = 100;

std::atomic<bool> signalled = false;

}  // namespace

InputLines::InputLines(std::function<bool()> is_pointless)
    : is_pointless_(std::move(is_pointless)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { signalled = true; });
}

std::optional<std::string> InputLines::next() {
  while (!signalled && !is_pointless_()) {
    const auto end = pending_.find('\n');
    if (end != std::string::npos) {
      std::string line(trim(without_byte_order_mark(std::string_view(pending_).substr(0, end))));
      pending_.erase(0, end + 1);
      ++number_;
      if (!line.empty() && !line.starts_with('#')) return line;
    } else if (ended_) {
      break;
    } else {
      read_more();
    }
  }
  return std::nullopt;
}

std::string InputLines::place() const { return fmt::format("line {}", number_); }

bool InputLines::interrupted() { return signalled; }

void InputLines::read_more() {
  if (pending_.size() > kMaxLineBytes) refuse("a line is longer than {} bytes", kMaxLineBytes);
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (poll(&input, 1, kPollMs) <= 0) return;
  std::array<char, 4096> block{};
  const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
  ended_ = size <= 0;
  pending_ += ended_ ? std::string_view("\n") : std::string_view(block.data(), size);
}

}  // namespace rigcast::cli
