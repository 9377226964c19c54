#include "client/cli/flags/csv_table.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "client/transfer.h"
#include "common/base/error.h"
#include "common/base/number.h"
#include "common/base/text.h"

namespace rigcast::cli {
namespace {

double fetch_metres_per_unit(Invocation& in) {
  auto request = in.request<v1::DescribeRigRequest>();
  request.set_page_size(1);
  const v1::RigInfo info = in.client().call<v1::DescribeRigResponse>(request).rig();
  v1::Rig rig;
  if (!rig.ParseFromString(client::download_asset(in.client(), info.structure_hash()))) {
    fail(ErrorCode::kDataLoss, "the server sent a damaged description of '{}'", info.name());
  }
  return rig.metres_per_unit();
}

table::CsvTable read_csv_file(const std::string& path) {
  return {path == "-" ? "standard input" : path, read_text_file(path)};
}

}  // namespace

double CsvUnits::factor(std::string_view unit, Quantity quantity) const {
  if (unit.empty()) return quantity == Quantity::kAngle ? invocation_.angle_unit_rad() : 1;
  if (quantity == Quantity::kLength && !metres_per_unit_) {
    metres_per_unit_ = fetch_metres_per_unit(invocation_);
  }
  return table::unit_factor(unit, quantity, metres_per_unit_.value_or(0));
}

CsvTable::CsvTable(Invocation& invocation, std::string_view parameter)
    : table::CsvTable(read_csv_file(invocation.text(parameter))), units_(invocation) {}

std::optional<CsvColumn> CsvTable::find(const std::string& heading, Quantity quantity) const {
  const auto index = find_column(heading);
  if (!index) return std::nullopt;
  return in_context(name() + ", column", header()[*index], [&] {
    return CsvColumn{*index, units_.factor(unit_of(*index, heading), quantity)};
  });
}

CsvColumn CsvTable::at(std::size_t index, Quantity quantity) const {
  return {index, units_.factor("", quantity)};
}

std::vector<double> CsvTable::take_times_s() {
  const auto column = find("time", Quantity::kTime);
  if (!column) refuse("{} has no column named 'time'", name());
  taken_.push_back(column->index);
  std::vector<double> times_s = numbers({column->index});
  for (double& time : times_s) time *= column->factor;
  return times_s;
}

std::vector<double> CsvTable::take_numbers(const std::vector<CsvColumn>& columns) const {
  std::vector<std::size_t> indices(columns.size());
  std::ranges::transform(columns, indices.begin(), &CsvColumn::index);
  std::vector<double> taken = numbers(indices);
  for (std::size_t i = 0; i < taken.size(); ++i) taken[i] *= columns[i % columns.size()].factor;
  std::vector<std::string> unused = header();
  for (const std::size_t column : indices) {
    if (column < unused.size()) unused[column].clear();
  }
  for (const std::size_t column : taken_) unused[column].clear();
  std::erase(unused, "");
  if (!unused.empty()) {
    print_note(fmt::format("ignored columns of {}: {}", name(), fmt::join(unused, ", ")));
  }
  return taken;
}

void print_csv_row(const std::vector<std::string>& cells) {
  std::vector<std::string> safe = cells;
  for (std::string& cell : safe) {
    // A leading apostrophe keeps a spreadsheet from taking a name for a formula.
    const bool is_number = to_number(cell) || cell == "-inf" || cell == "-nan";
    if (!is_number && trim(cell).find_first_of("=+-@") == 0) cell.insert(0, 1, '\'');
  }
  print_line(table::csv_line(safe));
}

void print_csv_numbers(std::span<const double> numbers, std::size_t width) {
  for (; !numbers.empty(); numbers = numbers.subspan(width)) {
    fmt::print("{}\n", fmt::join(numbers.first(width), ","));
  }
}

}  // namespace rigcast::cli
