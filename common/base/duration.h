#pragma once

#include <chrono>
#include <string_view>

namespace rigcast {

// Ten years.
inline constexpr std::chrono::seconds kMaxDuration = std::chrono::days(3'653);

// Reads a length of time as users write it: "90s", "30m", "12h" or "7d". Throws Error unless it is
// from one second to kMaxDuration.
std::chrono::seconds parse_duration(std::string_view text);

}  // namespace rigcast
