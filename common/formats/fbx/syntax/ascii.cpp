#include <algorithm>
#include <charconv>
#include <limits>
#include <string>

#include "common/base/error.h"
#include "common/base/number.h"
#include "common/formats/fbx/syntax/record.h"
#include "common/formats/reading/text.h"

// A record is `Name: value, value { children }`, and an array is the value `*3 { a: 1,2,3 }`.
// Line ends mean nothing, except that they end a comment, which starts with a semicolon.
namespace rigcast::formats::fbx {
namespace {

bool is_separator(char c) { return c == ',' || c == ' ' || (c >= '\t' && c <= '\r'); }

void skip_separators(std::string_view& text) {
  while (!text.empty() && (is_separator(text.front()) || text.front() == ';')) {
    if (text.front() == ';') {
      take_line(text);
    } else {
      text.remove_prefix(1);
    }
  }
}

std::string_view take_token(std::string_view& text) {
  const std::string_view token(text.begin(), std::ranges::find_if(text, [](char c) {
                                 return is_separator(c) || c == ':' || c == ';' || c == '{' ||
                                        c == '}' || c == '"';
                               }));
  text.remove_prefix(token.size());
  return token;
}

Value value_of_token(std::string_view token) {
  // The identifiers of objects need all 64 bits.
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), whole);
  if (error == std::errc() && end == token.end()) return whole;
  if (const std::optional<double> number = to_number(token)) return *number;
  return token;
}

// Exporters write such things as "-1.#IND" and "nan" for the normals of triangles without area.
bool spells_not_a_number(std::string_view token) {
  const std::string lower = lower_case(token);
  return lower.find(".#") != std::string::npos || lower.find("nan") != std::string::npos;
}

class AsciiParser {
 public:
  explicit AsciiParser(std::string_view text) : text_(text), rest_(text) {}

  Record parse() {
    Record root;
    open_.push_back(&root);
    for (skip_separators(rest_); !rest_.empty(); skip_separators(rest_)) {
      if (!accept('}')) {
        read_record();
      } else if (open_.size() > 1) {
        open_.pop_back();
      } else {
        refuse_here("a '}' closes nothing");
      }
    }
    if (open_.size() > 1) refuse("it is cut short within {}", excerpt(open_.back()->name));
    return root;
  }

 private:
  [[noreturn]] void refuse_here(const std::string& fault) const {
    std::size_t line = 1;
    for (std::string_view read = text_.substr(0, text_.size() - rest_.size()); !read.empty();) {
      const std::size_t before = read.size();
      if (take_line(read).size() < before) ++line;
    }
    refuse("line {}: {}", line, fault);
  }

  bool accept(char mark) {
    skip_separators(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_until(char mark) {
    const std::size_t length = rest_.find(mark);
    if (length == std::string_view::npos) {
      refuse_here(fmt::format("it is cut short: a closing {} is missing", mark));
    }
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return taken;
  }

  void read_record() {
    const std::string_view start = rest_;
    const std::string_view name = take_token(rest_);
    if (name.empty() || !accept(':')) {
      rest_ = start;
      std::string_view line = start;
      refuse_here(fmt::format("{} is not an FBX record", excerpt(take_line(line))));
    }
    Record& record = open_.back()->children.emplace_back();
    record.name = name;
    while (const std::optional<Value> value = read_value()) record.values.push_back(*value);
    if (!accept('{')) return;
    if (open_.size() > kMaxRecordDepth) {
      refuse_here(fmt::format("it is nested more than {} deep", kMaxRecordDepth));
    }
    open_.push_back(&record);
  }

  // Nothing at the end of a record's values.
  std::optional<Value> read_value() {
    if (accept('"')) return take_until('"');
    if (accept('*')) return read_array();
    const std::string_view start = rest_;
    const std::string_view token = take_token(rest_);
    if (!token.empty() && !accept(':')) return value_of_token(token);
    rest_ = start;
    return std::nullopt;
  }

  Array read_array() {
    const Value size = value_of_token(take_token(rest_));
    const auto* count = std::get_if<std::int64_t>(&size);
    if (count == nullptr || *count < 0 || !accept('{')) {
      refuse_here("an array must be written as *3 { a: 1,2,3 }");
    }
    if (accept('a')) accept(':');
    const Array array{.count = static_cast<std::size_t>(*count), .bytes = take_until('}')};
    if (array.count > array.bytes.size()) {
      refuse_here(fmt::format("an array is too short for the {} numbers that it declares", *count));
    }
    return array;
  }

  std::string_view text_;
  std::string_view rest_;
  std::vector<Record*> open_;
};

}  // namespace

Document parse_ascii(std::string_view text) {
  constexpr std::int64_t kUsualVersion = 7400;
  Document document{.root = AsciiParser(text).parse(), .expanded_bytes = text.size()};
  const Record& version = document.root["FBXHeaderExtension"]["FBXVersion"];
  document.version = version.exists() ? version.integer() : kUsualVersion;
  return document;
}

std::vector<double> ascii_numbers(const Array& array) {
  std::vector<double> numbers;
  numbers.reserve(array.count);
  std::string_view rest = array.bytes;
  for (skip_separators(rest); !rest.empty(); skip_separators(rest)) {
    const std::string_view token = take_token(rest);
    const std::optional<double> number = to_number(token);
    if (!number && !spells_not_a_number(token)) {
      refuse("{} is not a number", excerpt(token.empty() ? rest : token));
    }
    numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  if (numbers.size() != array.count) {
    refuse("it has {} numbers, but declares {}", numbers.size(), array.count);
  }
  return numbers;
}

}  // namespace rigcast::formats::fbx
