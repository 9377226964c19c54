#include "common/base/controls.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

namespace rigcast {
namespace {

// C1, the line and paragraph separators, and all that have Unicode's Bidi_Control property.
bool is_wide_control(char32_t c) {
  return (c >= 0x80 && c <= 0x9F) || c == 0x61C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::string escape_controls(std::string_view text, bool keep_lines) {
  std::string safe;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* const valid_end = utf8::find_invalid(at, text.end());
    while (at != valid_end) {
      const auto* const start = at;
      const char32_t c = utf8::unchecked::next(at);
      if ((c < ' ' || c == 0x7F) && !(keep_lines && c == '\n')) {
        safe += fmt::format("\\x{:02x}", static_cast<unsigned>(c));
      } else if (is_wide_control(c)) {
        safe += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
      } else {
        safe.append(start, at);
      }
    }
    if (at != text.end()) safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
  }
  return safe;
}

}  // namespace rigcast
