#include "common/base/text.h"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <iterator>

#include <fmt/ranges.h>
#include "common/base/error.h"

namespace rigcast {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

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

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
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

std::string_view without_byte_order_mark(std::string_view text) {
  return utf8::starts_with_bom(text.begin(), text.end()) ? text.substr(std::size(utf8::bom)) : text;
}

std::string_view decode_text(std::string_view bytes) {
  // Other bytes that are not UTF-8 pass, for old exporters write their comments in any encoding.
  if (bytes.find('\0') != std::string_view::npos) {
    refuse("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  }
  return without_byte_order_mark(bytes);
}

std::string brief_list(std::span<const std::string> names) {
  constexpr std::size_t kShown = 3;
  if (names.empty()) return "nothing";
  if (names.size() <= kShown) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(kShown), ", "), names.size() - kShown);
}

}  // namespace rigcast
