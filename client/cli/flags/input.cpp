#include "client/cli/flags/input.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>
#include <limits>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::cli {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

class FirstTextError : public google::protobuf::io::ErrorCollector {
 public:
  void AddError(int line, int column, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}, column {}: {}", line + 1, column + 1, message);
  }

  std::string text;
};

}  // namespace

double parse_number(std::string_view text, std::string_view what) {
  const std::optional<double> number = to_number(text);
  if (!number) refuse("{}: '{}' is not a number", what, trim(text));
  return *number;
}

std::uint64_t parse_count(std::string_view text, std::string_view what) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || end != text.end()) {
    refuse("{}: '{}' is not a whole number from 0 up", what, text);
  }
  return count;
}

std::uint32_t parse_small_count(std::string_view text, std::string_view what) {
  const std::uint64_t count = parse_count(text, what);
  if (count > std::numeric_limits<std::int32_t>::max()) refuse("{}: {} is too large", what, count);
  return static_cast<std::uint32_t>(count);
}

std::vector<double> parse_numbers(std::string_view text, std::string_view what) {
  // One kind of separator at a time, so that "0,5 1,5" is refused and not read as four numbers.
  const std::string_view separators = text.find(',') != std::string_view::npos ? "," : kBlanks;
  std::vector<double> numbers;
  while (true) {
    text = trim(text);
    const auto end = text.find_first_of(separators);
    numbers.push_back(parse_number(text.substr(0, end), what));
    if (end == std::string_view::npos) return numbers;
    text.remove_prefix(end + 1);
  }
}

std::vector<double> parse_numbers(std::string_view text, std::string_view what,
                                  std::string_view form) {
  std::vector<double> numbers = parse_numbers(text, what);
  if (std::ssize(numbers) != std::ranges::count(form, ',') + 1) {
    refuse("{} takes {}, not '{}'", what, form, text);
  }
  return numbers;
}

v1::Vector3 to_vector(std::span<const double> xyz) {
  v1::Vector3 vector;
  vector.set_x(xyz[0]);
  vector.set_y(xyz[1]);
  vector.set_z(xyz[2]);
  return vector;
}

v1::Quaternion to_quaternion(std::span<const double> xyzw) {
  v1::Quaternion rotation;
  rotation.set_x(xyzw[0]);
  rotation.set_y(xyzw[1]);
  rotation.set_z(xyzw[2]);
  rotation.set_w(xyzw[3]);
  return rotation;
}

v1::Quaternion quaternion_from_rpy(std::span<const double> rpy, double angle_unit_rad) {
  std::array<double, 3> c{};
  std::array<double, 3> s{};
  for (int axis = 0; axis < 3; ++axis) {
    c[axis] = std::cos(rpy[axis] * angle_unit_rad / 2);
    s[axis] = std::sin(rpy[axis] * angle_unit_rad / 2);
  }
  return to_quaternion(
      std::array{s[0] * c[1] * c[2] - c[0] * s[1] * s[2], c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
                 c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]});
}

v1::Vector3 parse_vector(std::string_view text, std::string_view what) {
  return to_vector(parse_numbers(text, what, "X,Y,Z"));
}

v1::Vector3 parse_axis(std::string_view text, std::string_view what) {
  const bool reversed = text.starts_with('-');
  const std::string_view letter = text.substr(reversed ? 1 : 0);
  if (letter != "x" && letter != "y" && letter != "z") return parse_vector(text, what);
  std::array<double, 3> axis{};
  axis[letter[0] - 'x'] = reversed ? -1 : 1;
  return to_vector(axis);
}

v1::Quaternion parse_quaternion(std::string_view text, std::string_view what) {
  return to_quaternion(parse_numbers(text, what, "X,Y,Z,W"));
}

v1::Quaternion parse_rpy(std::string_view text, std::string_view what, double angle_unit_rad) {
  return quaternion_from_rpy(parse_numbers(text, what, "ROLL,PITCH,YAW"), angle_unit_rad);
}

v1::Color parse_color(std::string_view text, std::string_view what) {
  const std::vector<double> rgba = parse_numbers(text, what);
  if (rgba.size() != 3 && rgba.size() != 4) refuse("{} takes R,G,B or R,G,B,A, from 0 to 1", what);
  v1::Color color;
  color.set_r(rgba[0]);
  color.set_g(rgba[1]);
  color.set_b(rgba[2]);
  if (rgba.size() == 4) color.set_a(rgba[3]);
  return color;
}

Assignment parse_assignment(std::string_view text, std::string_view what) {
  const auto equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) {
    refuse("{} takes NAME=VALUE, not '{}'", what, text);
  }
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

void parse_text_format(const std::string& text, std::string_view what,
                       google::protobuf::Message& message) {
  FirstTextError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  if (!parser.MergeFromString(text, &message)) refuse("{}: {}", what, error.text);
}

std::string read_text_file(const std::string& path) {
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& stream = path == "-" ? std::cin : file;
  std::string text;
  for (std::array<char, 1 << 16> block{}; stream.good();) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
    if (text.size() > kMaxFileBytes) {
      refuse("'{}' is larger than the limit of {} MiB", path, kMaxFileBytes >> 20);
    }
  }
  if (!stream.eof()) refuse("cannot read '{}': {}", path, std::strerror(errno));
  return std::string(in_context("file", path, [&] { return decode_text(text); }));
}

}  // namespace rigcast::cli
