#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/error.h"

namespace tinyxml2 {
class XMLElement;
}  // namespace tinyxml2

namespace rigcast::formats::mjcf {

struct File {
  std::string name;                // Resolved.
  const File* named_by = nullptr;  // The file that includes or attaches it. Null for the main one.
};

// An element of an MJCF file, with each <include> among its children replaced by what it includes.
// What it refuses, it refuses by file, line, element and attribute.
struct Element {
  const tinyxml2::XMLElement* xml = nullptr;
  const File* file = nullptr;
  const Element* parent = nullptr;
  std::vector<const Element*> children;

  [[nodiscard]] std::string_view tag() const;

  // A blank attribute counts as absent, as it does in MuJoCo.
  [[nodiscard]] bool has(const char* attribute) const;
  [[nodiscard]] std::string text(const char* attribute, const std::string& fallback = "") const;
  [[nodiscard]] std::string required_text(const char* attribute) const;

  // As many as there are.
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  // Overwrites the start of `values` with at least `fewest` numbers, if the attribute is there.
  void read(const char* attribute, std::span<double> values, std::size_t fewest) const;
  [[nodiscard]] double number(const char* attribute, double fallback) const;
  [[nodiscard]] std::int64_t integer(const char* attribute, std::int64_t fallback) const;

  template <int Count>
  [[nodiscard]] Eigen::Matrix<double, Count, 1> vector(
      const char* attribute, Eigen::Matrix<double, Count, 1> fallback) const {
    read(attribute, {fallback.data(), Count}, Count);
    return fallback;
  }

  // `words` are in the order of the enum's values.
  template <class Enum>
  [[nodiscard]] Enum keyword(const char* attribute, std::initializer_list<std::string_view> words,
                             Enum fallback) const {
    return has(attribute) ? static_cast<Enum>(keyword_index(attribute, words)) : fallback;
  }
  [[nodiscard]] bool flag(const char* attribute, bool fallback) const {
    return keyword(attribute, {"false", "true"}, fallback);
  }

  // For a list in a warning: "'elbow'", or "<joint> on line 12" if it has no name.
  [[nodiscard]] std::string label() const;

  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    refuse("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }

  // Such as "line 12: <joint> 'elbow'". The main file's name is left to the importer.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] int keyword_index(const char* attribute,
                                  std::initializer_list<std::string_view> words) const;
};

// The value of an attribute that is "false", "true" or "auto".
enum class Choice { kFalse, kTrue, kAuto };
Choice read_choice(const Element& element, const char* attribute, Choice fallback);

}  // namespace rigcast::formats::mjcf
