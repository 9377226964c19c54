#pragma once

#include <cstddef>
#include <vector>

namespace rigcast::mesh_ik {

// The unknowns of a panel this wide still fit in registers.
inline constexpr int kMaxPanelWidth = 8;

// A supernode: neighbouring columns of a Cholesky factor that have entries in the same rows. Its
// values are dense, row after row: first the square on the diagonal, then the rows below it.
struct Panel {
  int first_column = 0;
  int width = 0;
  int first_row = 0;  // Into FactorPattern::rows.
  int height = 0;     // Below the square.
  int first_value = 0;
};

// Where a factor has entries.
struct FactorPattern {
  std::vector<Panel> panels;
  std::vector<int> panel_of_column;
  std::vector<int> rows;  // Each panel's, rising.
  int values = 0;

  [[nodiscard]] std::size_t byte_size() const {
    return sizeof(Panel) * panels.size() + sizeof(int) * (panel_of_column.size() + rows.size());
  }

  // For each row in which the panel has values, writes which of its rows that is.
  void locate_rows(const Panel& panel, std::vector<int>& places) const {
    for (int i = 0; i < panel.width; ++i) places[panel.first_column + i] = i;
    for (int i = 0; i < panel.height; ++i) places[rows[panel.first_row + i]] = panel.width + i;
  }
};

}  // namespace rigcast::mesh_ik
