#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

// The tree of records that binary and ASCII FBX files both spell out. It views the file's bytes.
namespace rigcast::formats::fbx {

inline constexpr std::size_t kMaxRecordDepth = 64;

// A list of numbers as the file holds it. Many are never needed, so each is decoded on demand.
struct Array {
  static constexpr char kText = 'a';

  char type = kText;  // Or a binary file's letter for the type of the elements.
  std::size_t count = 0;
  std::string_view bytes;
  bool deflated = false;
};

using Value = std::variant<std::int64_t, double, std::string_view, Array>;

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  // The first child of that name, or else a record that has nothing.
  [[nodiscard]] const Record& operator[](std::string_view child) const;
  [[nodiscard]] bool exists() const { return !name.empty(); }

  // These two throw if the value is absent or of another type.
  [[nodiscard]] double number(std::size_t index = 0) const;
  [[nodiscard]] std::int64_t integer(std::size_t index = 0) const;
  // Empty if the value is absent or of another type.
  [[nodiscard]] std::string_view text(std::size_t index = 0) const;
};

struct Document {
  Record root;
  std::int64_t version = 0;  // 7400 is FBX 7.4.
  bool is_binary = false;
  std::size_t expanded_bytes = 0;  // Its size with every array inflated.
};

inline constexpr std::string_view kBinarySignature = "Kaydara FBX Binary";

Document parse_binary(std::string_view bytes);
Document parse_ascii(std::string_view text);

// Each decodes an array of its own kind of file.
std::vector<double> binary_numbers(const Array& array);
std::vector<double> ascii_numbers(const Array& array);

}  // namespace rigcast::formats::fbx
