#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::table {

// A table of numbers as a spreadsheet saves it: commas, semicolons or tabs; quotes; decimal commas;
// blank rows; a title above the header. Errors name the file, the line and the cell.
class CsvTable {
 public:
  // `name` is what messages call it. Refuses a text without rows.
  CsvTable(std::string name, std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The last row above the numbers. Empty if there is none.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  [[nodiscard]] std::size_t column_count() const { return column_count_; }
  [[nodiscard]] std::size_t line_of(std::size_t row) const { return rows_[row].line; }

  // By its heading, in another case if need be. Refuses a heading that two columns have.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view heading) const;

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

// A line of CSV, quoted where need be, without its end.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace rigcast::table
