#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

// The server's log: one logfmt line an event, on standard error. Thread-safe.
//
//   logs::info("rig loaded", {{"rig", name}, {"revision", 4}});
//   time=2026-01-31T09:30:00.123Z level=info event="rig loaded" rig="panda" revision=4
namespace rigcast::logs {

enum class Level { kDebug, kInfo, kWarning, kError };

// Text is quoted and escaped, so it cannot start a line, forge a field or drive a terminal.
struct Field {
  Field(const char* key, std::string_view text);

  template <class Number>
  requires std::is_arithmetic_v<Number> Field(const char* key, Number number)
      : key(key), value(fmt::to_string(number)) {}

  const char* key;
  std::string value;
};

using Fields = std::initializer_list<Field>;

// Events below this level are dropped. It starts as kInfo.
void set_level(Level level);
bool enabled(Level level);

void write(Level level, std::string_view event, Fields fields = {});

inline void info(std::string_view event, Fields fields = {}) { write(Level::kInfo, event, fields); }

inline void warning(std::string_view event, Fields fields = {}) {
  write(Level::kWarning, event, fields);
}

inline void error(std::string_view event, Fields fields = {}) {
  write(Level::kError, event, fields);
}

}  // namespace rigcast::logs
