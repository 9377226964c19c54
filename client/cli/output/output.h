#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/cli/command.h"
#include "rigcast/v1/geometry.pb.h"

namespace google::protobuf {
class Timestamp;
}

// Results go to standard output, and all else to standard error. Other people's names are shown
// with their control characters escaped, so that they cannot drive the terminal.
namespace rigcast::cli {

void print_line(std::string_view text);
void print_note(std::string_view text);  // To standard error, after "rigcast: ".
void print_warnings(const google::protobuf::RepeatedPtrField<std::string>& warnings);

// On one line, with every scalar field, and maps in the order of their keys.
void print_json(const google::protobuf::Message& message);

// Prints the reply under --json, else what was done and the revision that it made. Returns 0.
int report_change(const Invocation& invocation, const google::protobuf::Message& reply,
                  std::string_view what, std::uint64_t revision);

// Throws if anything could not be written.
void flush_output();

// For people: rounded to six decimals.
std::string show(double number);
std::string show(std::span<const double> numbers);
std::string show(const v1::Vector3& vector);
std::string show(const v1::Quaternion& rotation);
std::string show(const google::protobuf::Timestamp& time);  // Local time.
std::string show_rpy(const v1::Quaternion& rotation, double angle_unit_rad);
// "JOINT_KIND_BALL" without "JOINT_KIND_" gives "ball".
std::string show_enum(std::string_view name, std::string_view prefix);
// "1 joint", "2 joints".
std::string plural(std::uint64_t count, std::string_view noun);

class Table {
 public:
  using Row = std::vector<std::string>;

  explicit Table(Row heading) { add(std::move(heading)); }

  void add(Row row);
  void print() const;

 private:
  std::vector<Row> rows_;
};

// Drawn only if standard error is a terminal, and erased at the end of the scope.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total, std::string_view unit = "rows");
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void draw(std::size_t done) const;
  void erase() const;  // Before printing anything else.

 private:
  std::size_t total_;
  std::string unit_;
  bool visible_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace rigcast::cli
