#include "formats/text.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <optional>

#include "model/error.h"
#include "model/limits.h"
#include "table/cells.h"

namespace rigcast::formats {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string_view text_of(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  // Some exporters write the terminator of their string, and DOS tools an end-of-file mark.
  while (bytes.ends_with('\0') || bytes.ends_with('\x1A')) bytes.remove_suffix(1);
  if (bytes.find('\0') != std::string_view::npos) {
    refuse("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  if (trim(bytes).empty()) refuse("it is empty");
  return bytes;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line(
      text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text.remove_prefix(word.size());
  return word;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

double parse_number(std::string_view word) {
  const std::optional<double> number = table::to_number(word);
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

std::string printable(std::string_view text) {
  std::string result;
  // A sequence cut short by the end of the text would be an error, so the text gets another end.
  const std::string ended = std::string(text) + ' ';
  utf8::replace_invalid(ended.begin(), ended.end(), std::back_inserter(result), '?');
  result.pop_back();
  std::ranges::replace_if(
      result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return result;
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
