#include "client/cli/output/output.h"

#include <fmt/chrono.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>

#include "common/base/controls.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

std::size_t character_count(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char c) { return (c & 0xC0) != 0x80; });
}

std::string serialize_in_order(const google::protobuf::Message& message) {
  std::string bytes;
  google::protobuf::io::StringOutputStream stream(&bytes);
  google::protobuf::io::CodedOutputStream coded(&stream);
  coded.SetSerializationDeterministic(true);
  message.SerializeToCodedStream(&coded);
  coded.Trim();
  return bytes;
}

}  // namespace

void print_line(std::string_view text) { fmt::print("{}\n", escape_controls(text)); }

void print_note(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "rigcast: {}\n", escape_controls(text, true));
}

void print_warnings(const google::protobuf::RepeatedPtrField<std::string>& warnings) {
  for (const std::string& warning : warnings) print_note("warning: " + warning);
}

void print_json(const google::protobuf::Message& message) {
  namespace util = google::protobuf::util;
  const std::unique_ptr<util::TypeResolver> types(
      util::NewTypeResolverForDescriptorPool("types", message.GetDescriptor()->file()->pool()));
  util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = util::BinaryToJsonString(types.get(), "types/" + message.GetTypeName(),
                                               serialize_in_order(message), &json, options);
  if (!status.ok()) fail(ErrorCode::kInternal, "cannot write JSON: {}", status.ToString());
  print_line(json);
}

int report_change(const Invocation& invocation, const google::protobuf::Message& reply,
                  std::string_view what, std::uint64_t revision) {
  if (invocation.json()) {
    print_json(reply);
  } else {
    print_line(fmt::format("{} (revision {})", what, revision));
  }
  return 0;
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    fail(ErrorCode::kDataLoss, "cannot write the output: {}", std::strerror(errno));
  }
}

std::string show(double number) {
  std::string text = fmt::format("{:.6f}", number);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string show(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) text += (text.empty() ? "" : ",") + show(number);
  return text;
}

std::string show(const v1::Vector3& vector) {
  return show(std::array{vector.x(), vector.y(), vector.z()});
}

std::string show(const v1::Quaternion& rotation) {
  return show(std::array{rotation.x(), rotation.y(), rotation.z(), rotation.w()});
}

std::string show(const google::protobuf::Timestamp& time) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::localtime(time.seconds()));
}

std::string show_rpy(const v1::Quaternion& rotation, double angle_unit_rad) {
  const double x = rotation.x();
  const double y = rotation.y();
  const double z = rotation.z();
  const double w = rotation.w();
  const double sin_pitch = 2 * (w * y - z * x);
  const double roll_y = 2 * (w * x + y * z);
  const double roll_x = 1 - 2 * (x * x + y * y);
  const double cos_pitch = std::hypot(roll_y, roll_x);
  std::array rpy{std::atan2(roll_y, roll_x), std::atan2(sin_pitch, cos_pitch),
                 std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))};
  if (cos_pitch < 1e-8) {  // Roll and yaw are then the same turn.
    rpy[0] = 0;
    rpy[2] = std::atan2(2 * (w * z - x * y), 1 - 2 * (x * x + z * z));
  }
  for (double& angle : rpy) angle /= angle_unit_rad;
  return show(rpy);
}

std::string show_enum(std::string_view name, std::string_view prefix) {
  std::string text(name.starts_with(prefix) ? name.substr(prefix.size()) : "unknown");
  for (char& c : text) c = c == '_' ? ' ' : static_cast<char>(std::tolower(c));
  return text;
}

std::string plural(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Table::add(Row row) {
  for (std::string& cell : row) cell = escape_controls(cell);
  rows_.push_back(std::move(row));
}

void Table::print() const {
  std::vector<std::size_t> widths;
  for (const Row& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], character_count(row[i]));
    }
  }
  for (const Row& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      line.append(widths[i] - character_count(row[i]) + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    fmt::print("{}\n", line);
  }
}

ProgressBar::ProgressBar(std::size_t total, std::string_view unit)
    : total_(total), unit_(unit), visible_(isatty(STDERR_FILENO) != 0) {
  draw(0);
}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::draw(std::size_t done) const {
  if (!visible_ || total_ == 0) return;
  constexpr std::size_t kWidth = 30;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  const std::string left =
      done == 0 ? "" : fmt::format(", {:.0f} s left", spent.count() * (total_ - done) / done);
  std::fflush(stdout);
  fmt::print(stderr, "\r[{:<{}}] {} of {} {}{}\x1b[K", std::string(kWidth * done / total_, '#'),
             kWidth, done, total_, unit_, left);
}

void ProgressBar::erase() const {
  if (visible_) std::fputs("\r\x1b[K", stderr);
}

}  // namespace rigcast::cli
