#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::table {

// A table of numbers as a spreadsheet saves it: commas, semicolons or tabs; quotes; decimal commas;
// blank rows; a title above the header, and a row of units beside it. Errors name the file, the
// line and the cell.
class CsvTable {
 public:
  // `name` is what messages call it. Refuses a text without rows.
  CsvTable(std::string name, std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The last row above the numbers, or empty. A row of units is folded into it: "x (mm)".
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  [[nodiscard]] std::size_t column_count() const { return column_count_; }
  [[nodiscard]] std::size_t line_of(std::size_t row) const { return rows_[row].line; }

  // By its heading: in another case, or with a unit after it, if need be. Refuses a heading that
  // two columns have.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view heading) const;
  // The unit of the column that was found by `heading`, whose own brackets are no unit. Or empty.
  [[nodiscard]] std::string_view unit_of(std::size_t column, std::string_view heading) const;

  // These columns' numbers, row after row. Other headed columns may hold anything.
  [[nodiscard]] std::vector<double> numbers(const std::vector<std::size_t>& columns) const;

  struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;  // Without the empty ones at the end.
  };

 private:
  void check_widths();
  [[nodiscard]] bool has_decimal_commas(const std::vector<std::size_t>& columns) const;
  [[nodiscard]] double number_at(const Row& row, std::size_t column, bool decimal_commas) const;

  std::string name_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
  std::size_t column_count_ = 0;
};

// Whether a line states the units of the columns that the line above it heads. For a table that
// arrives a line at a time.
bool is_row_of_units(std::string_view line, std::string_view above);

// A line of CSV, quoted where need be, without its end.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace rigcast::table
