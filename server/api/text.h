#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rigcast::api {

// Cuts UTF-8 text that is too long between two characters, and marks the cut.
inline std::string shortened(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && (text[max_bytes] & 0xC0) == 0x80) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

}  // namespace rigcast::api
