#include "common/mesh/cholesky/ordering.h"

#include <Eigen/OrderingMethods>

#include "common/base/error.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kMaxFactorEntries = 30e6;
constexpr double kMaxFactorProducts = 15e9;

// A column joins a panel if that stores no more zeros than this. They cost less than a panel does.
constexpr int kMaxPaddingOfJoin = 8;

struct EliminationTree {
  std::vector<int> parents;
  std::vector<int> heights;  // Each column's entries below the diagonal.
};

// It counts the factor's entries without storing them, so it can stop at the limit.
EliminationTree elimination_tree(const Eigen::SparseMatrix<double>& matrix) {
  EliminationTree tree{std::vector<int>(matrix.cols(), -1), std::vector<int>(matrix.cols(), 0)};
  std::vector<int> last_row(matrix.cols(), -1);
  std::int64_t entries = 0;
  std::int64_t products = 0;
  for (int row = 0; row < matrix.cols(); ++row) {
    for (Eigen::SparseMatrix<double>::InnerIterator it(matrix, row); it; ++it) {
      for (int column = it.index(); column < row && last_row[column] != row;
           column = tree.parents[column]) {
        if (tree.parents[column] < 0) tree.parents[column] = row;
        last_row[column] = row;
        entries += 1;
        products += ++tree.heights[column];
      }
    }
    if (entries > kMaxFactorEntries || products > kMaxFactorProducts) {
      refuse("the mesh's triangles are too tangled to deform; remesh it as a surface");
    }
  }
  return tree;
}

// A column's rows are among its parent's, so a chain of parents has the rows of its last column.
FactorPattern gather_panels(const EliminationTree& tree) {
  FactorPattern pattern;
  pattern.panel_of_column.resize(tree.parents.size());
  for (int column = 0; column < std::ssize(tree.parents); ++column) {
    const auto can_join = [&](const Panel& panel) {
      const int padding = panel.width * (tree.heights[column] + 1 - panel.height);
      return panel.width < kMaxPanelWidth && padding <= kMaxPaddingOfJoin;
    };
    if (column == 0 || tree.parents[column - 1] != column || !can_join(pattern.panels.back())) {
      pattern.panels.push_back({.first_column = column});
    }
    pattern.panels.back().width += 1;
    pattern.panels.back().height = tree.heights[column];
    pattern.panel_of_column[column] = static_cast<int>(pattern.panels.size()) - 1;
  }
  int rows = 0;
  for (Panel& panel : pattern.panels) {
    panel.first_row = rows;
    panel.first_value = pattern.values;
    rows += panel.height;
    pattern.values += (panel.width + panel.height) * panel.width;
  }
  pattern.rows.resize(rows);
  return pattern;
}

}  // namespace

Numbering sparse_numbering(const Eigen::SparseMatrix<double>& upper) {
  Numbering old_of_new;
  Eigen::AMDOrdering<int>()(upper.selfadjointView<Eigen::Upper>(), old_of_new);
  return old_of_new.inverse();
}

FactorPattern factor_pattern(const Eigen::SparseMatrix<double>& matrix) {
  const EliminationTree tree = elimination_tree(matrix);
  FactorPattern pattern = gather_panels(tree);
  std::vector<int> filled(pattern.panels.size(), 0);
  std::vector<int> last_row(pattern.panels.size(), -1);
  for (int row = 0; row < matrix.cols(); ++row) {
    const int own = pattern.panel_of_column[row];
    for (Eigen::SparseMatrix<double>::InnerIterator it(matrix, row); it; ++it) {
      for (int at = pattern.panel_of_column[it.index()]; at < own && last_row[at] != row;) {
        const Panel& panel = pattern.panels[at];
        last_row[at] = row;
        pattern.rows[panel.first_row + filled[at]++] = row;
        at = pattern.panel_of_column[tree.parents[panel.first_column + panel.width - 1]];
      }
    }
  }
  return pattern;
}

}  // namespace rigcast::mesh_ik
