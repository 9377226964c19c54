#include "common/base/duration.h"

#include <charconv>
#include <cstdint>

#include "common/base/error.h"

namespace rigcast {
namespace {

// Zero for any other text.
std::chrono::seconds unit_of_time(std::string_view letter) {
  if (letter == "s") return std::chrono::seconds(1);
  if (letter == "m") return std::chrono::minutes(1);
  if (letter == "h") return std::chrono::hours(1);
  if (letter == "d") return std::chrono::days(1);
  return {};
}

}  // namespace

std::chrono::seconds parse_duration(std::string_view text) {
  std::uint32_t count = 0;  // It stays 0 unless there is a number that fits.
  const char* number_end = std::from_chars(text.begin(), text.end(), count).ptr;
  const std::chrono::seconds duration = count * unit_of_time({number_end, text.end()});
  if (duration.count() == 0 || duration > kMaxDuration) {
    refuse("'{}' is not a length of time such as 90s, 30m, 12h or 7d, of at most ten years", text);
  }
  return duration;
}

}  // namespace rigcast
