#include "client/cli/flags/joint_state_lines.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <numeric>
#include <regex>

#include "common/base/error.h"
#include "common/base/number.h"
#include "common/table/csv_table.h"
#include "common/table/units.h"

namespace rigcast::cli {
namespace {

using google::protobuf::Value;

// ROS names its lists in the singular, and the API in the plural.
const auto& list_in(const google::protobuf::Struct& object, const char* key, Value::KindCase kind) {
  auto found = object.fields().find(key);
  if (found == object.fields().end()) found = object.fields().find(std::string(key) + "s");
  if (found == object.fields().end() || !found->second.has_list_value()) {
    refuse("it has no list \"{}\"", key);
  }
  for (const Value& value : found->second.list_value().values()) {
    if (value.kind_case() != kind) {
      refuse("\"{}\" must hold only {}", key, kind == Value::kNumberValue ? "numbers" : "strings");
    }
  }
  return found->second.list_value().values();
}

JointStateLine read_json_state(const std::string& line) {
  // Python writes these for an effort that is unknown, though JSON has no such words.
  static const std::regex not_finite(R"(([\[,] ?)(NaN|-?Infinity)(?=[,\]]))");
  const bool has_such =
      line.find("NaN") != std::string::npos || line.find("Inf") != std::string::npos;
  const std::string json = has_such ? std::regex_replace(line, not_finite, "$1null") : line;
  google::protobuf::Struct object;
  if (!google::protobuf::util::JsonStringToMessage(json, &object).ok()) {
    refuse(R"(it is not JSON such as {{"name": ["elbow"], "position": [0.5]}})");
  }
  JointStateLine state;
  for (const Value& name : list_in(object, "name", Value::kStringValue)) {
    state.names.push_back(name.string_value());
  }
  for (const Value& position : list_in(object, "position", Value::kNumberValue)) {
    state.positions.push_back(position.number_value());
  }
  if (state.names.size() != state.positions.size()) {
    refuse("it has {} positions for {} names", state.positions.size(), state.names.size());
  }
  return state;
}

bool starts_with_a_number(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  return to_number(line.substr(0, line.find_first_of(",;\t \""))).has_value();
}

}  // namespace

std::optional<JointStateLine> JointStateLines::read(const std::string& line) {
  const bool is_json = line.starts_with('{');
  if (!is_json && !has_states_ && !starts_with_a_number(line)) {
    header_ = table::is_row_of_units(line, header_) ? header_ + "\n" + line : line;
    return std::nullopt;
  }
  has_states_ = true;
  return is_json ? read_json_state(line) : read_row(line);
}

JointStateLine JointStateLines::read_row(const std::string& line) const {
  if (header_.empty()) refuse("it is not JSON, and no header that names the joints came before it");
  JointStateLine state;
  std::optional<std::size_t> time;
  try {
    const table::CsvTable row("the table", header_ + "\n" + line);
    std::vector<std::size_t> columns(row.header().size());
    std::iota(columns.begin(), columns.end(), 0);
    state = {row.header(), row.numbers(columns)};
    time = row.find_column("time");
  } catch (const Error&) {
    // The table's own message would count lines from its header.
    refuse("it needs one number for each column of the header '{}'", header_);
  }
  for (std::string& name : state.names) {
    if (name.starts_with('\'')) name.erase(0, 1);  // It marks a cell as text.
  }
  if (!time) return state;
  const std::string_view unit = table::split_heading(state.names[*time]).unit;
  state.time_s = state.positions[*time] * in_context("column", state.names[*time], [&] {
                   return unit.empty() ? 1 : table::unit_factor(unit, table::Quantity::kTime, 0);
                 });
  state.names.erase(state.names.begin() + *time);
  state.positions.erase(state.positions.begin() + *time);
  return state;
}

}  // namespace rigcast::cli
