#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "common/table/csv_table.h"
#include "common/table/units.h"

namespace rigcast::cli {

using table::Quantity;

// Converts the numbers of a table to the API's units: radians, seconds and RIG's lengths.
class CsvUnits {
 public:
  explicit CsvUnits(Invocation& invocation) : invocation_(invocation) {}

  // What a number in `unit` is multiplied by. Without a unit, --degrees says what an angle is in.
  [[nodiscard]] double factor(std::string_view unit, Quantity quantity) const;

 private:
  Invocation& invocation_;
  mutable std::optional<double> metres_per_unit_;  // Fetched only for a table that needs it.
};

struct CsvColumn {
  std::size_t index = 0;
  double factor = 1;  // To the API's units.
};

// A table in a file that the user named.
class CsvTable : public table::CsvTable {
 public:
  // `parameter` gives the file's path, or "-" for standard input.
  CsvTable(Invocation& invocation, std::string_view parameter);

  // Refuses a column whose unit does not suit the quantity.
  [[nodiscard]] std::optional<CsvColumn> find(const std::string& heading, Quantity quantity) const;
  // For a table without a header.
  [[nodiscard]] CsvColumn at(std::size_t index, Quantity quantity) const;

  // These columns' numbers in the API's units, row after row. It also names the other headed
  // columns in a note on standard error.
  [[nodiscard]] std::vector<double> take_numbers(const std::vector<CsvColumn>& columns) const;

  // The column "time", which must be there, in seconds. That note then leaves it out.
  [[nodiscard]] std::vector<double> take_times_s();

 private:
  CsvUnits units_;
  std::vector<std::size_t> taken_;
};

// A line of CSV, quoted where need be.
void print_csv_row(const std::vector<std::string>& cells);

// Lines of `width` numbers, with every digit that they need to read back the same.
void print_csv_numbers(std::span<const double> numbers, std::size_t width);

}  // namespace rigcast::cli
