#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::access {

using Time = std::chrono::sys_seconds;

// Rounded down. Times are compared in seconds, since a far date would overflow the clock's unit.
inline Time present_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

// What narrows a token, beyond its role.
struct Limits {
  std::vector<std::string> rigs{};  // The only ones that it may see. Empty for all.
  std::optional<Time> expires{};
  // For a share: the hash of the token that made it, which it does not outlast.
  std::string creator{};

  [[nodiscard]] bool covers_all_rigs() const { return rigs.empty(); }
  [[nodiscard]] bool covers(std::string_view rig) const {
    return covers_all_rigs() || std::ranges::find(rigs, rig) != rigs.end();
  }
  [[nodiscard]] bool has_expired() const { return expires && *expires <= present_time(); }
  [[nodiscard]] bool is_share() const { return !creator.empty(); }

  bool operator==(const Limits&) const = default;
};

// Rounded up to a second.
Time time_after(std::chrono::seconds lifetime);

// Such as 2026-01-31T09:30:00Z.
std::string format_time(Time time);

// As the token file has them, with a comma before each: ",rig=arm,expires=2026-01-31T09:30:00Z".
std::string format_limits(const Limits& limits);

// Nothing unless all of it is understood: a limit that was passed over would widen the token.
std::optional<Limits> parse_limits(std::string_view text);

}  // namespace rigcast::access
