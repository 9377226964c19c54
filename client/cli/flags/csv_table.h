#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/table/csv_table.h"

namespace rigcast::cli {

// A table in a file that the user named.
class CsvTable : public table::CsvTable {
 public:
  // "-" is standard input.
  explicit CsvTable(const std::string& path);

  // numbers(), which also names the other headed columns in a note on standard error.
  [[nodiscard]] std::vector<double> take_numbers(const std::vector<std::size_t>& columns) const;

  // The numbers of a column that must be there. That note then leaves it out.
  [[nodiscard]] std::vector<double> take_column(const std::string& heading);

 private:
  std::vector<std::size_t> taken_;
};

// A line of CSV, quoted where need be.
void print_csv_row(const std::vector<std::string>& cells);

// Lines of `width` numbers, with every digit that they need to read back the same.
void print_csv_numbers(std::span<const double> numbers, std::size_t width);

}  // namespace rigcast::cli
