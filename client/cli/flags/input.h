#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/number.h"
#include "common/base/text.h"
#include "rigcast/v1/geometry.pb.h"
#include "rigcast/v1/shape.pb.h"

// Reading what the user typed. Each function refuses bad text, calling it `what`.
namespace rigcast::cli {

double parse_number(std::string_view text, std::string_view what);
std::uint64_t parse_count(std::string_view text, std::string_view what);
std::uint32_t parse_small_count(std::string_view text, std::string_view what);

// Separated by commas, or by spaces.
std::vector<double> parse_numbers(std::string_view text, std::string_view what);
// As many as `form`, such as "X,Y,Z", has parts.
std::vector<double> parse_numbers(std::string_view text, std::string_view what,
                                  std::string_view form);

v1::Vector3 to_vector(std::span<const double> xyz);
v1::Quaternion to_quaternion(std::span<const double> xyzw);
// Turns about the fixed x, then y, then z.
v1::Quaternion quaternion_from_rpy(std::span<const double> rpy, double angle_unit_rad);

v1::Vector3 parse_vector(std::string_view text, std::string_view what);
// A vector, or one of x, y, z, -x, -y and -z.
v1::Vector3 parse_axis(std::string_view text, std::string_view what);
v1::Quaternion parse_quaternion(std::string_view text, std::string_view what);
v1::Quaternion parse_rpy(std::string_view text, std::string_view what, double angle_unit_rad);

// R,G,B or R,G,B,A.
v1::Color parse_color(std::string_view text, std::string_view what);

struct Assignment {
  std::string name;
  std::string value;
};

// Splits NAME=VALUE at the last "=", for a name may hold one too.
Assignment parse_assignment(std::string_view text, std::string_view what);

// Merges protobuf text format, the syntax of .rig files, into `message`.
void parse_text_format(const std::string& text, std::string_view what,
                       google::protobuf::Message& message);

// A UTF-8 file without its byte-order mark. "-" is standard input.
std::string read_text_file(const std::string& path);

}  // namespace rigcast::cli
