#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace rigcast::cli {

// Standard input, a line at a time as it arrives. Once one exists, SIGINT and SIGTERM end the input
// and not the program, so that a stream to the server can be closed in good order.
class InputLines {
 public:
  // It stops waiting for input once `is_pointless` says so.
  explicit InputLines(std::function<bool()> is_pointless);

  // The next line that is neither blank nor a # comment, trimmed. Nothing at the end.
  std::optional<std::string> next();

  // "line 7", for messages about what next() gave last.
  [[nodiscard]] std::string place() const;

  [[nodiscard]] static bool interrupted();

 private:
  void read_more();

  std::function<bool()> is_pointless_;
  std::string pending_;
  std::size_t number_ = 0;
  bool ended_ = false;
};

}  // namespace rigcast::cli
