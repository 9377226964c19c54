#include "common/formats/reading/text.h"

#include <charconv>
#include <cmath>
#include <optional>

#include "common/base/error.h"
#include "common/base/number.h"
#include "common/model/limits.h"

namespace rigcast::formats {

std::string_view text_of(std::string_view bytes) {
  // Some exporters write the terminator of their string, and DOS tools an end-of-file mark.
  while (bytes.ends_with('\0') || bytes.ends_with('\x1A')) bytes.remove_suffix(1);
  const std::string_view text = decode_text(bytes);
  if (trim(text).empty()) refuse("it is empty");
  return text;
}

double parse_number(std::string_view word) {
  const std::optional<double> number = to_number(word);
  if (!number) {
    const bool comma = word.find(',') != std::string_view::npos;
    refuse("{} is not a number{}", excerpt(word),
           comma ? "; write decimals with a point, and put spaces between numbers" : "");
  }
  return *number;
}

void parse_numbers(std::string_view text, std::vector<double>& numbers) {
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
    numbers.push_back(parse_number(word));
    if (std::abs(numbers.back()) > kMaxMagnitude) {
      refuse("{} is beyond the limit of {:g}", excerpt(word), kMaxMagnitude);
    }
  }
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 60;
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string start = printable(text.substr(0, kLength));
  // Text pasted from a web page has these, and they look like the spaces that they are not.
  for (std::size_t at = 0; (at = start.find(kNoBreakSpace, at)) != std::string::npos;) {
    start.replace(at, kNoBreakSpace.size(), "<no-break space>");
  }
  return fmt::format("'{}{}'", start, text.size() > kLength ? "..." : "");
}

std::string percent_decoded(std::string_view uri) {
  std::string decoded;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* const at = uri.data() + i;
    if (*at == '%' && i + 2 < uri.size() &&
        std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += *at;
    }
  }
  return decoded;
}

}  // namespace rigcast::formats
