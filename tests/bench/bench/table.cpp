#include "tests/bench/bench/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace rigcast::bench {

Table::Table(std::vector<std::string> headings) : rows_{std::move(headings)} {}

void Table::add(std::vector<std::string> cells) {
  cells.resize(rows_.front().size());
  rows_.push_back(std::move(cells));
}

void Table::print() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) fmt::print("| {:{}} ", row[i], widths[i]);
    fmt::print("|\n");
    if (&row != &rows_.front()) continue;
    for (const std::size_t width : widths) fmt::print("|{}", std::string(width + 2, '-'));
    fmt::print("|\n");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

std::string figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string at_least(double ratio, double target) {
  if (target == 0) return figure(ratio) + "x";
  return fmt::format("{}x ({}{})", figure(ratio), ratio < target ? "MISSES " : "", target);
}

std::string at_most(double ratio, double target) {
  return fmt::format("{}x ({}{})", figure(ratio), ratio > target ? "MISSES " : "", target);
}

}  // namespace rigcast::bench
