#include "client/cli/flags/csv_table.h"

#include <fmt/ranges.h>

#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "common/base/number.h"
#include "common/base/text.h"

namespace rigcast::cli {

CsvTable::CsvTable(const std::string& path)
    : table::CsvTable(path == "-" ? "standard input" : path, read_text_file(path)) {}

std::vector<double> CsvTable::take_column(const std::string& heading) {
  const auto column = find_column(heading);
  if (!column) refuse("{} has no column named '{}'", name(), heading);
  taken_.push_back(*column);
  return numbers({*column});
}

std::vector<double> CsvTable::take_numbers(const std::vector<std::size_t>& columns) const {
  std::vector<double> taken = numbers(columns);
  std::vector<std::string> unused = header();
  for (const std::size_t column : columns) {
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
