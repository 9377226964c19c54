#include "common/mesh/cholesky/kernels.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/mesh/cholesky/kernels.cpp"
#include <hwy/foreach_target.h>

#include "common/mesh/cholesky/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::mesh_ik::HWY_NAMESPACE {
namespace {

static_assert(kMaxPanelWidth == 8, "a row is two quads, and the tables below list each width");

// A panel's row while it is factored, padded with zeros.
struct alignas(64) WideRow : std::array<double, kMaxPanelWidth> {};
using Square = std::array<WideRow, kMaxPanelWidth>;

// Takes from some of the target's rows the products of a finished panel's rows with `square`.
template <int kWidth>
void subtract_rows(const double* values, const int* rows, int count, const Square& square,
                   const int* places, WideRow* target) {
  for (int i = 0; i < count; ++i, values += kWidth) {
    double* row = target[places[rows[i]]].data();
    Quad left = load_quad(row);
    Quad right = load_quad(row + 4);
    for (int k = 0; k < kWidth; ++k) {
      const Quad value = quad_of(values[k]);
      left = minus_product(left, value, load_quad(square[k].data()));
      right = minus_product(right, value, load_quad(square[k].data() + 4));
    }
    store_quad(left, row);
    store_quad(right, row + 4);
  }
}

constexpr std::array kSubtractRows = {subtract_rows<1>, subtract_rows<2>, subtract_rows<3>,
                                      subtract_rows<4>, subtract_rows<5>, subtract_rows<6>,
                                      subtract_rows<7>, subtract_rows<8>};

// Factors the square at the top of `rows` in place, and writes the transpose of its inverse.
bool invert_square(int width, WideRow* rows, Square& inverse) {
  for (int i = 0; i < width; ++i) {
    for (int j = 0; j <= i; ++j) {
      double rest = rows[i][j];
      for (int k = 0; k < j; ++k) rest -= rows[i][k] * rows[j][k];
      if (j == i && !(rest > 0)) return false;
      rows[i][j] = j < i ? rest * inverse[j][j] : std::sqrt(rest);
    }
    inverse[i][i] = 1 / rows[i][i];
    for (int j = 0; j < i; ++j) {
      double sum = 0;
      for (int k = j; k < i; ++k) sum -= rows[i][k] * inverse[j][k];
      inverse[j][i] = sum * inverse[i][i];
    }
  }
  return true;
}

// Left-looking: each panel in turn takes what the earlier ones owe it. A finished panel waits in
// the list of the panel that its next unused row belongs to.
class Factoring {
 public:
  Factoring(const FactorPattern& pattern, double* values)
      : pattern_(pattern),
        values_(values),
        places_(pattern.panel_of_column.size()),
        first_waiting_(pattern.panels.size(), -1),
        next_waiting_(pattern.panels.size(), -1),
        used_rows_(pattern.panels.size(), 0) {}

  bool factor_panel(int index) {
    const Panel& panel = pattern_.panels[index];
    double* values = values_ + panel.first_value;
    pattern_.locate_rows(panel, places_);
    work_.assign(panel.width + panel.height, {});
    for (int i = 0; i < std::ssize(work_); ++i) {
      std::copy_n(values + i * panel.width, panel.width, work_[i].data());
    }
    for (int source = first_waiting_[index]; source >= 0;) {
      const int next = next_waiting_[source];
      subtract(source, panel);
      wait(source);
      source = next;
    }
    wait(index);
    return finish(panel.width, values);
  }

 private:
  void wait(int index) {
    const Panel& panel = pattern_.panels[index];
    if (used_rows_[index] == panel.height) return;
    const int target = pattern_.panel_of_column[pattern_.rows[panel.first_row + used_rows_[index]]];
    next_waiting_[index] = first_waiting_[target];
    first_waiting_[target] = index;
  }

  void subtract(int index, const Panel& target) {
    const Panel& source = pattern_.panels[index];
    int& used = used_rows_[index];
    const int* rows = pattern_.rows.data() + source.first_row + used;
    const double* values = values_ + source.first_value + (source.width + used) * source.width;
    const int count = source.height - used;
    Square square{};
    for (int i = 0; i < count && rows[i] < target.first_column + target.width; ++i, ++used) {
      for (int k = 0; k < source.width; ++k) {
        square[k][rows[i] - target.first_column] = values[i * source.width + k];
      }
    }
    kSubtractRows[source.width - 1](values, rows, count, square, places_.data(), work_.data());
  }

  bool finish(int width, double* values) {
    Square inverse{};
    if (!invert_square(width, work_.data(), inverse)) return false;
    for (int i = 0; i < width; ++i) {
      for (int j = 0; j < width; ++j) values[i * width + j] = inverse[j][i];
    }
    for (int i = width; i < std::ssize(work_); ++i) {
      Quad left = quad_of(0);
      Quad right = quad_of(0);
      for (int k = 0; k < width; ++k) {
        const Quad value = quad_of(work_[i][k]);
        left = plus_product(left, value, load_quad(inverse[k].data()));
        right = plus_product(right, value, load_quad(inverse[k].data() + 4));
      }
      store_quad(left, work_[i].data());
      store_quad(right, work_[i].data() + 4);
      std::copy_n(work_[i].data(), width, values + i * width);
    }
    return true;
  }

  const FactorPattern& pattern_;
  double* values_;
  std::vector<int> places_;
  std::vector<int> first_waiting_;
  std::vector<int> next_waiting_;
  std::vector<int> used_rows_;
  std::vector<WideRow> work_;
};

bool factor(const FactorPattern& pattern, double* values) {
  Factoring factoring(pattern, values);
  for (int index = 0; index < std::ssize(pattern.panels); ++index) {
    if (!factoring.factor_panel(index)) return false;
  }
  return true;
}

// One quad of each unknown, `stride` numbers apart.
template <int kWidth>
void forward_panel(const Panel& panel, const int* rows, const double* values, std::ptrdiff_t stride,
                   double* sides) {
  double* own = sides + panel.first_column * stride;
  std::array<Quad, kWidth> known;
  for (int i = 0; i < kWidth; ++i, values += kWidth) {
    known[i] = product(quad_of(values[0]), load_quad(own));
    for (int k = 1; k <= i; ++k) {
      known[i] = plus_product(known[i], quad_of(values[k]), load_quad(own + k * stride));
    }
  }
  for (int i = 0; i < kWidth; ++i) store_quad(known[i], own + i * stride);
  const int height = panel.height;
  for (int i = 0; i < height; ++i, values += kWidth) {
    double* side = sides + rows[i] * stride;
    Quad rest = load_quad(side);
    for (int k = 0; k < kWidth; ++k) rest = minus_product(rest, quad_of(values[k]), known[k]);
    store_quad(rest, side);
  }
}

// From the last row up, so that the whole factor is read in one direction.
template <int kWidth>
void backward_panel(const Panel& panel, const int* rows, const double* values,
                    std::ptrdiff_t stride, double* sides) {
  double* own = sides + panel.first_column * stride;
  std::array<Quad, kWidth> rest;
  for (int k = 0; k < kWidth; ++k) rest[k] = load_quad(own + k * stride);
  for (int i = panel.height - 1; i >= 0; --i) {
    const double* row = values + (kWidth + i) * kWidth;
    const Quad known = load_quad(sides + rows[i] * stride);
    for (int k = 0; k < kWidth; ++k) rest[k] = minus_product(rest[k], quad_of(row[k]), known);
  }
  for (int k = 0; k < kWidth; ++k) {
    Quad sum = product(quad_of(values[k * kWidth + k]), rest[k]);
    for (int i = k + 1; i < kWidth; ++i) {
      sum = plus_product(sum, quad_of(values[i * kWidth + k]), rest[i]);
    }
    store_quad(sum, own + k * stride);
  }
}

constexpr std::array kForward = {forward_panel<1>, forward_panel<2>, forward_panel<3>,
                                 forward_panel<4>, forward_panel<5>, forward_panel<6>,
                                 forward_panel<7>, forward_panel<8>};
constexpr std::array kBackward = {backward_panel<1>, backward_panel<2>, backward_panel<3>,
                                  backward_panel<4>, backward_panel<5>, backward_panel<6>,
                                  backward_panel<7>, backward_panel<8>};

void forward(const FactorPattern& pattern, const double* values, int quads, double* sides) {
  for (const Panel& panel : pattern.panels) {
    for (int quad = 0; quad < quads; ++quad) {
      kForward[panel.width - 1](panel, pattern.rows.data() + panel.first_row,
                                values + panel.first_value, 4 * quads, sides + 4 * quad);
    }
  }
}

void backward(const FactorPattern& pattern, const double* values, int quads, double* sides) {
  for (auto index = std::ssize(pattern.panels) - 1; index >= 0; --index) {
    const Panel& panel = pattern.panels[index];
    for (int quad = 0; quad < quads; ++quad) {
      kBackward[panel.width - 1](panel, pattern.rows.data() + panel.first_row,
                                 values + panel.first_value, 4 * quads, sides + 4 * quad);
    }
  }
}

void products(const double* sides, int unknowns, int quads, double* products) {
  constexpr int kUnknownsAtOnce = 16;  // They stay in the cache while every pair is multiplied.
  const std::ptrdiff_t stride = 4 * quads;
  std::vector<std::array<double, 4>> sums(quads * quads);
  for (int first = 0; first < unknowns; first += kUnknownsAtOnce) {
    const int end = std::min(first + kUnknownsAtOnce, unknowns);
    for (int i = 0; i < quads; ++i) {
      for (int j = 0; j <= i; ++j) {
        Quad sum = load_quad(sums[i * quads + j].data());
        for (int unknown = first; unknown < end; ++unknown) {
          const double* own = sides + unknown * stride;
          sum = plus_product(sum, load_quad(own + 4 * i), load_quad(own + 4 * j));
        }
        store_quad(sum, sums[i * quads + j].data());
      }
    }
  }
  for (int i = 0; i < quads; ++i) {
    for (int j = 0; j <= i; ++j) {
      const std::array<double, 4>& sum = sums[i * quads + j];
      products[i * quads + j] = products[j * quads + i] = sum[0] + sum[1] + sum[2] + sum[3];
    }
  }
}

}  // namespace

CholeskyKernels own_cholesky_kernels() { return {factor, forward, backward, products}; }

}  // namespace rigcast::mesh_ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::mesh_ik {

HWY_EXPORT(own_cholesky_kernels);

CholeskyKernels cholesky_kernels() { return HWY_DYNAMIC_DISPATCH(own_cholesky_kernels)(); }

}  // namespace rigcast::mesh_ik
#endif
