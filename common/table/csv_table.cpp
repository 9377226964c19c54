#include "common/table/csv_table.h"

#include <csv.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "common/base/controls.h"
#include "common/base/error.h"
#include "common/base/number.h"
#include "common/base/text.h"
#include "common/table/units.h"

namespace rigcast::table {
namespace {

using CsvRow = CsvTable::Row;

constexpr std::size_t kRowsToFindSeparator = 50;

struct CsvRows {
  std::vector<CsvRow> rows;
  CsvRow open;
  std::size_t bad_line = 0;  // Of a misplaced quote.
};

void take_cell(void* text, std::size_t size, void* rows) {
  const std::string_view cell(static_cast<const char*>(text), size);
  static_cast<CsvRows*>(rows)->open.cells.emplace_back(trim(cell));
}

void take_row(int /*terminator*/, void* rows) {
  CsvRows& found = *static_cast<CsvRows*>(rows);
  std::vector<std::string>& cells = found.open.cells;
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (!cells.empty()) found.rows.push_back({found.open.line, std::move(cells)});
  cells.clear();
}

// The parser is fed a line at a time, because it does not count them.
CsvRows split_rows(std::string_view text, char separator, std::size_t enough_rows) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char c) { return static_cast<int>(c == ' '); });

  CsvRows found;
  while (!text.empty()) {
    if (found.rows.size() >= enough_rows) return found;
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    if (text.substr(end).starts_with("\r\n")) ++end;
    const std::string_view line = text.substr(0, end + 1);
    text.remove_prefix(line.size());
    ++found.open.line;
    if (line.starts_with("# ")) continue;
    if (csv_parse(&parser, line.data(), line.size(), take_cell, take_row, &found) != line.size()) {
      found.bad_line = found.open.line;
      return found;
    }
  }
  if (csv_fini(&parser, take_cell, take_row, &found) != 0) found.bad_line = found.open.line;
  return found;
}

std::optional<double> with_decimal_comma(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return to_number(cell);
}

bool holds_a_number(const CsvRow& row) {
  return std::ranges::any_of(row.cells,
                             [](const auto& cell) { return with_decimal_comma(cell).has_value(); });
}

// A comma may be part of a number, so it separates only where nothing else does.
char find_separator(std::string_view text) {
  for (const char separator : {'\t', ';'}) {
    const std::vector<CsvRow> rows = split_rows(text, separator, kRowsToFindSeparator).rows;
    if (!rows.empty() && rows.back().cells.size() > 1 && holds_a_number(rows.back())) {
      return separator;
    }
  }
  return ',';
}

// Such as 1,234: a thousand and more in one country, and little over one in another.
bool may_be_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto comma = cell.find(',');
  return comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

// A cell of a row of units, without any brackets. Empty if it says that there is none.
std::string_view unit_in_cell(std::string_view cell) {
  const Heading split = split_heading(cell);
  const std::string_view unit = split.name.empty() ? split.unit : cell;
  return unit == "-" ? std::string_view() : unit;
}

// Joints may be named "m" or "s", so it takes a row of mostly units, beside a header that is as
// wide.
bool holds_units(const CsvRow& row, const CsvRow& header) {
  const auto filled = [](const std::string& cell) { return !cell.empty(); };
  const auto units = std::ranges::count_if(row.cells, [](const std::string& cell) {
    return !cell.empty() && (is_unit(cell) || split_heading(cell).name.empty());
  });
  return header.cells.size() >= row.cells.size() &&
         2 * units >= std::ranges::count_if(row.cells, filled);
}

std::vector<std::string> with_units(std::vector<std::string> header, const CsvRow& units) {
  for (std::size_t column = 0; column < units.cells.size(); ++column) {
    const std::string_view unit = unit_in_cell(units.cells[column]);
    std::string& heading = header[column];
    if (!unit.empty() && !heading.empty() && split_heading(heading).unit != unit) {
      heading += fmt::format(" ({})", unit);
    }
  }
  return header;
}

// `above` is the rows above the numbers.
std::vector<std::string> header_among(std::span<const CsvRow> above) {
  if (above.empty()) return {};
  const CsvRow& last = above.back();
  if (above.size() == 1) return last.cells;
  const CsvRow& before = above[above.size() - 2];
  if (holds_units(last, before)) return with_units(before.cells, last);
  // Units above the header must not pass for a title, which is a single cell.
  if (before.cells.size() > 1 && holds_units(before, last)) return with_units(last.cells, before);
  return last.cells;
}

}  // namespace

CsvTable::CsvTable(std::string name, std::string_view text) : name_(std::move(name)) {
  separator_ = find_separator(text);
  CsvRows found = split_rows(text, separator_, SIZE_MAX);
  if (found.bad_line != 0) {
    refuse("{}, line {}: a quotation mark is out of place or not closed", name_, found.bad_line);
  }
  rows_ = std::move(found.rows);
  const auto first = std::ranges::find_if(rows_, holds_a_number);
  if (first == rows_.end()) {
    refuse("{} has no rows of numbers separated by commas, semicolons or tabs", name_);
  }
  header_ = header_among({rows_.begin(), first});
  rows_.erase(rows_.begin(), first);
  check_widths();
}

void CsvTable::check_widths() {
  column_count_ = header_.empty() ? rows_.front().cells.size() : header_.size();
  for (const Row& row : rows_) {
    if (row.cells.size() > column_count_) {
      refuse("{}, line {}: {} cells, but {} has {}", name_, row.line, row.cells.size(),
             header_.empty() ? fmt::format("line {}", rows_.front().line)
                             : fmt::format("the header ({})", fmt::join(header_, ", ")),
             column_count_);
    }
  }
}

std::optional<std::size_t> CsvTable::find_column(std::string_view heading) const {
  const auto find = [&](const auto& matches) {
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < header_.size(); ++column) {
      if (!matches(header_[column])) continue;
      if (found) refuse("{} has two columns named '{}'", name_, heading);
      found = column;
    }
    return found;
  };
  using Text = std::string_view;
  // What rigcast writes marks a name that looks like a formula as text.
  const std::string marked = "'" + std::string(heading);
  auto found = find([&](Text cell) { return cell == heading; });
  if (!found) found = find([&](Text cell) { return cell == marked; });
  if (!found)
    found = find([escaped = escape_controls(heading)](Text cell) { return cell == escaped; });
  if (!found) found = find([&](Text cell) { return equal_ignoring_case(cell, heading); });
  if (!found) found = find([&](Text cell) { return split_heading(cell).name == heading; });
  if (!found) found = find([&](Text cell) { return split_heading(cell).name == marked; });
  if (found) return found;
  return find([&](Text cell) { return equal_ignoring_case(split_heading(cell).name, heading); });
}

std::string_view CsvTable::unit_of(std::size_t column, std::string_view heading) const {
  // A unit needs more room than the apostrophe that may mark a name as text.
  if (header_.empty() || header_[column].size() <= heading.size() + 1) return {};
  return split_heading(header_[column]).unit;
}

bool CsvTable::has_decimal_commas(const std::vector<std::size_t>& columns) const {
  for (const Row& row : rows_) {
    for (const std::size_t column : columns) {
      if (column >= row.cells.size()) continue;
      const std::string& cell = row.cells[column];
      // Spreadsheets turn to semicolons just where the comma is the decimal mark.
      if (cell.find(',') != std::string::npos && with_decimal_comma(cell) &&
          (separator_ == ';' || !may_be_thousands(cell))) {
        return true;
      }
    }
  }
  return false;
}

double CsvTable::number_at(const Row& row, std::size_t column, bool decimal_commas) const {
  const std::string cell = column < row.cells.size() ? row.cells[column] : "";
  const bool stray_point = decimal_commas && cell.find('.') != std::string::npos;
  const std::optional<double> number = decimal_commas ? with_decimal_comma(cell) : to_number(cell);
  if (number && !stray_point) return *number;

  const std::string place =
      fmt::format("{}, line {}, column {}", name_, row.line,
                  header_.empty() ? fmt::to_string(column + 1) : "'" + header_[column] + "'");
  if (cell.empty()) refuse("{}: the number is missing", place);
  if (stray_point) refuse("{}: '{}' has a point, but other cells have decimal commas", place, cell);
  refuse("{}: '{}' is not a plain number, such as -1234.5", place, cell);
}

std::vector<double> CsvTable::numbers(const std::vector<std::size_t>& columns) const {
  const bool decimal_commas = has_decimal_commas(columns);
  std::vector<double> numbers;
  for (const Row& row : rows_) {
    for (const std::size_t column : columns) {
      numbers.push_back(number_at(row, column, decimal_commas));
    }
  }
  return numbers;
}

bool is_row_of_units(std::string_view line, std::string_view above) {
  const std::size_t mark = above.find_first_of("\t;");
  const char separator = mark == std::string_view::npos ? ',' : above[mark];
  const std::vector<CsvRow> rows =
      split_rows(fmt::format("{}\n{}", above, line), separator, SIZE_MAX).rows;
  return rows.size() == 2 && holds_units(rows[1], rows[0]);
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> quoted = cells;
  for (std::string& cell : quoted) {
    if (cell.find_first_of(",;\"") == std::string::npos) continue;
    std::string wrapped(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(wrapped.data(), wrapped.size(), cell.data(), cell.size());
    cell = std::move(wrapped);
  }
  return fmt::to_string(fmt::join(quoted, ","));
}

}  // namespace rigcast::table
