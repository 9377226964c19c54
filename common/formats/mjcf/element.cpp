#include "common/formats/mjcf/element.h"

#include <fmt/ranges.h>
#include <tinyxml2.h>

#include <algorithm>
#include <cmath>

#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats::mjcf {
namespace {

std::string_view attribute_of(const Element& element, const char* attribute) {
  const char* const value = element.xml->Attribute(attribute);
  return value != nullptr ? value : "";
}

}  // namespace

std::string_view Element::tag() const { return xml->Name(); }

bool Element::has(const char* attribute) const {
  return !trim(attribute_of(*this, attribute)).empty();
}

std::string Element::text(const char* attribute, const std::string& fallback) const {
  if (!has(attribute)) return fallback;
  const std::string_view value = attribute_of(*this, attribute);
  if (value.size() > kMaxNameBytes) {
    reject("attribute '{}' is longer than the limit of {} bytes", attribute, kMaxNameBytes);
  }
  if (printable(value) != value) {
    reject("attribute '{}' is not UTF-8 text on one line; save the file as UTF-8", attribute);
  }
  return std::string(value);
}

std::string Element::required_text(const char* attribute) const {
  if (!has(attribute)) reject("it needs the attribute '{}'", attribute);
  return text(attribute);
}

std::vector<double> Element::numbers(const char* attribute) const {
  std::vector<double> found;
  try {
    parse_numbers(attribute_of(*this, attribute), found);
  } catch (const Error& error) {
    reject("attribute '{}': {}", attribute, error.what());
  }
  return found;
}

void Element::read(const char* attribute, std::span<double> values, std::size_t fewest) const {
  const std::vector<double> found = numbers(attribute);
  if (found.empty()) return;
  if (found.size() < fewest || found.size() > values.size()) {
    reject("attribute '{}' needs {}{} number{}, not {}", attribute,
           fewest < values.size() ? fmt::format("{} to ", fewest) : "", values.size(),
           values.size() == 1 ? "" : "s", excerpt(attribute_of(*this, attribute)));
  }
  std::ranges::copy(found, values.begin());
}

double Element::number(const char* attribute, double fallback) const {
  read(attribute, {&fallback, 1}, 1);
  return fallback;
}

std::int64_t Element::integer(const char* attribute, std::int64_t fallback) const {
  const double value = number(attribute, static_cast<double>(fallback));
  if (value != std::floor(value)) {
    reject("attribute '{}' needs a whole number, not {}", attribute, value);
  }
  return static_cast<std::int64_t>(value);
}

int Element::keyword_index(const char* attribute,
                           std::initializer_list<std::string_view> words) const {
  const std::string_view word = trim(attribute_of(*this, attribute));
  const auto* const found = std::ranges::find(words, word);
  if (found == words.end()) {
    reject("attribute '{}' is {}, which is none of {}", attribute, excerpt(word),
           fmt::join(words, ", "));
  }
  return static_cast<int>(found - words.begin());
}

std::string Element::label() const {
  if (has("name")) return excerpt(attribute_of(*this, "name"));
  return fmt::format("<{}> on line {}", printable(tag()), xml->GetLineNum());
}

std::string Element::place() const {
  return fmt::format("{}line {}: <{}>{}",
                     file->named_by != nullptr ? fmt::format("in '{}', ", file->name) : "",
                     xml->GetLineNum(), printable(tag()), has("name") ? " " + label() : "");
}

Choice read_choice(const Element& element, const char* attribute, Choice fallback) {
  return element.keyword(attribute, {"false", "true", "auto"}, fallback);
}

}  // namespace rigcast::formats::mjcf
