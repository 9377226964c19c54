#include "server/logs/logs.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <iterator>
#include <memory>

namespace rigcast::logs {
namespace {

// A client chooses some of what is logged, but not how fast the log grows.
constexpr std::size_t kMaxTextBytes = 2048;

spdlog::level::level_enum to_spdlog(Level level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  return kLevels.at(static_cast<std::size_t>(level));
}

spdlog::logger& logger() {
  // Never destroyed, since gRPC's threads may log while the process exits.
  static spdlog::logger* const instance = [] {
    auto* made = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ level=%l %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  return *instance;
}

}  // namespace

Field::Field(const char* key, std::string_view text)
    : key(key), value(fmt::format("{:?}", text.substr(0, kMaxTextBytes))) {}

void set_level(Level level) { logger().set_level(to_spdlog(level)); }

bool enabled(Level level) { return logger().should_log(to_spdlog(level)); }

void write(Level level, std::string_view event, Fields fields) {
  std::string line = fmt::format("event={:?}", event);
  for (const Field& field : fields) {
    fmt::format_to(std::back_inserter(line), " {}={}", field.key, field.value);
  }
  logger().log(to_spdlog(level), spdlog::string_view_t(line));
}

}  // namespace rigcast::logs
