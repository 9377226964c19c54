#include "server/access/token_limits.h"

#include <fmt/chrono.h>

#include <ctime>

#include "server/access/percent.h"

namespace rigcast::access {
namespace {

std::optional<Time> parse_time(const std::string& text) {
  std::tm fields{};
  if (::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%SZ", &fields) == nullptr) return std::nullopt;
  const Time time{std::chrono::seconds(::timegm(&fields))};
  // That refuses trailing text, and days such as the 31st of April.
  return format_time(time) == text ? std::optional(time) : std::nullopt;
}

// `item` is KEY=VALUE.
bool add_limit(std::string_view item, Limits& limits) {
  const std::size_t equals = item.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string_view key = item.substr(0, equals);
  const std::string value = percent_decoded(item.substr(equals + 1)).value_or("");
  if (value.empty()) return false;
  if (key == "rig") {
    limits.rigs.push_back(value);
  } else if (key == "creator" && limits.creator.empty()) {
    limits.creator = value;
  } else if (key == "expires" && !limits.expires) {
    limits.expires = parse_time(value);
    return limits.expires.has_value();
  } else {
    return false;
  }
  return true;
}

}  // namespace

Time time_after(std::chrono::seconds lifetime) {
  return std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) + lifetime;
}

std::string format_time(Time time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time.time_since_epoch().count()));
}

std::string format_limits(const Limits& limits) {
  std::string text;
  for (const std::string& rig : limits.rigs) text += ",rig=" + percent_encoded(rig);
  if (limits.expires) text += ",expires=" + format_time(*limits.expires);
  if (limits.is_share()) text += ",creator=" + limits.creator;
  return text;
}

std::optional<Limits> parse_limits(std::string_view text) {
  Limits limits;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(',', 1));
    if (!item.starts_with(',') || !add_limit(item.substr(1), limits)) return std::nullopt;
    text.remove_prefix(item.size());
  }
  return limits;
}

}  // namespace rigcast::access
