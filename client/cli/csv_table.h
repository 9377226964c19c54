#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigcast::cli {

// A table of numbers as a spreadsheet saves it: commas, semicolons or tabs; quotes; decimal commas;
// blank rows; a title above the header. Errors name the file, the line and the cell.
class CsvTable {
 public:
  // "-" is standard input. Refuses a file without rows.
  explicit CsvTable(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The last row above the numbers. Empty if there is none.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
  [[nodiscard]] std::size_t column_count() const { return column_count_; }
  [[nodiscard]] std::size_t line_of(std::size_t row) const { return rows_[row].line; }

  // By its heading, in another case if need be. Refuses a heading that two columns have.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view heading) const;

  // These columns' numbers, row after row. Other headed columns may hold anything; a note on
  // standard error names them.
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

// A line of CSV, quoted where need be.
void print_csv_row(const std::vector<std::string>& cells);

// Lines of `width` numbers, with every digit that they need to read back the same.
void print_csv_numbers(std::span<const double> numbers, std::size_t width);

}  // namespace rigcast::cli
