#include "common/ik/mechanism/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/ik/mechanism/kernels.cpp"
#include <hwy/foreach_target.h>

#include "common/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ops = simd::HWY_NAMESPACE;
using ops::kLanes;
using ops::Tag;

HWY_INLINE void place_link(const Placement& link, double sine, double cosine,
                           const PlainFrame& parent, PlainFrame& frame) {
  const hn::CappedTag<double, 4> tag;
  for (std::size_t row = 0; row < 4; row += hn::Lanes(tag)) {
    const auto x = hn::LoadU(tag, &parent[row]);
    const auto y = hn::LoadU(tag, &parent[row + 4]);
    const auto z = hn::LoadU(tag, &parent[row + 8]);
    auto first = hn::Zero(tag);
    auto second = first;
    auto third = first;
    auto origin = hn::LoadU(tag, &parent[row + 12]);
    const double* local = link.parent_from_link.data();
    for (const auto axis : {x, y, z}) {
      first = hn::MulAdd(axis, hn::Set(tag, local[0]), first);
      second = hn::MulAdd(axis, hn::Set(tag, local[4]), second);
      third = hn::MulAdd(axis, hn::Set(tag, local[8]), third);
      origin = hn::MulAdd(axis, hn::Set(tag, local[12]), origin);
      ++local;
    }
    const auto c = hn::Set(tag, cosine);
    const auto s = hn::Set(tag, sine);
    hn::StoreU(hn::MulAdd(s, second, c * first), tag, &frame[row]);
    hn::StoreU(hn::NegMulAdd(s, first, c * second), tag, &frame[row + 4]);
    hn::StoreU(third, tag, &frame[row + 8]);
    hn::StoreU(origin, tag, &frame[row + 12]);
  }
}

void place_links(std::span<const Placement> links, std::span<const simd::Pack> angles_rad,
                 std::span<PlainFrame> frames) {
  simd::Pack sines;
  simd::Pack cosines;
  for (std::size_t first = 0; first < links.size(); first += kLanes) {
    const double* angles = &angles_rad[first / simd::kMaxLanes].lane[first % simd::kMaxLanes];
    const ops::SinCos turn = ops::sin_cos(hn::Load(Tag(), angles));
    ops::store(turn.sin, sines);
    ops::store(turn.cos, cosines);
    const std::size_t end = std::min(first + kLanes, links.size());
    for (std::size_t index = std::max<std::size_t>(first, 1); index < end; ++index) {
      const Placement& link = links[index];
      place_link(link, sines.lane[index - first], cosines.lane[index - first], frames[link.parent],
                 frames[index]);
    }
  }
}

// Three columns of the sum at a time, for rows come in threes.
void add_outer_products(std::span<const double* const> columns, int first, int end, double sign,
                        const Symmetric& sum) {
  for (int j = first; j < end; j += 3) {
    for (int i = j / kLanes * kLanes; i < end; i += kLanes) {
      auto a = hn::Zero(Tag());
      auto b = a;
      auto c = a;
      for (const double* column : columns) {
        const auto entries = hn::LoadU(Tag(), column + i);
        a = hn::MulAdd(entries, ops::all(column[j]), a);
        b = hn::MulAdd(entries, ops::all(column[j + 1]), b);
        c = hn::MulAdd(entries, ops::all(column[j + 2]), c);
      }
      double* out = sum.entries + j * sum.stride + i;
      for (const auto part : {a, b, c}) {
        hn::Store(hn::MulAdd(part, ops::all(sign), hn::Load(Tag(), out)), Tag(), out);
        out += sum.stride;
      }
    }
  }
}

// Columns j to j + 2 of the matrix, less what all the columns before them account for.
HWY_INLINE void eliminate_earlier(const Symmetric& matrix, int j, const double* unit,
                                  double* scaled) {
  const int stride = matrix.stride;
  for (int i = j / kLanes * kLanes; i < matrix.rows; i += kLanes) {
    const double* in = matrix.entries + j * stride + i;
    auto a = hn::Load(Tag(), in);
    auto b = hn::Load(Tag(), in + stride);
    auto c = hn::Load(Tag(), in + 2 * stride);
    for (int at = 0; at < j * stride; at += stride) {
      const auto earlier = hn::Load(Tag(), scaled + at + i);
      a = hn::NegMulAdd(earlier, ops::all(unit[at + j]), a);
      b = hn::NegMulAdd(earlier, ops::all(unit[at + j + 1]), b);
      c = hn::NegMulAdd(earlier, ops::all(unit[at + j + 2]), c);
    }
    double* out = scaled + j * stride + i;
    hn::Store(a, Tag(), out);
    hn::Store(b, Tag(), out + stride);
    hn::Store(c, Tag(), out + 2 * stride);
  }
}

// Finishes those three columns among themselves.
HWY_INLINE void eliminate_within(const Symmetric& matrix, int j, const double* ridge, double* unit,
                                 double* scaled) {
  const int stride = matrix.stride;
  double* const own = scaled + j * stride;
  const double inverse_0 = 1 / (std::max(own[j], 0.0) + ridge[j]);
  const double l10 = own[j + 1] * inverse_0;
  const double l20 = own[j + 2] * inverse_0;
  const double inverse_1 =
      1 / (std::max(own[stride + j + 1] - l10 * own[j + 1], 0.0) + ridge[j + 1]);
  const double u21 = own[stride + j + 2] - l10 * own[j + 2];
  const double l21 = u21 * inverse_1;
  const double inverse_2 =
      1 / (std::max(own[2 * stride + j + 2] - l20 * own[j + 2] - l21 * u21, 0.0) + ridge[j + 2]);
  for (int i = j / kLanes * kLanes; i < matrix.rows; i += kLanes) {
    const auto a = hn::Load(Tag(), own + i);
    const auto b = hn::NegMulAdd(a, ops::all(l10), hn::Load(Tag(), own + stride + i));
    const auto c = hn::NegMulAdd(
        b, ops::all(l21), hn::NegMulAdd(a, ops::all(l20), hn::Load(Tag(), own + 2 * stride + i)));
    hn::Store(b, Tag(), own + stride + i);
    hn::Store(c, Tag(), own + 2 * stride + i);
    double* const out = unit + j * stride + i;
    hn::Store(a * ops::all(inverse_0), Tag(), out);
    hn::Store(b * ops::all(inverse_1), Tag(), out + stride);
    hn::Store(c * ops::all(inverse_2), Tag(), out + 2 * stride);
  }
  unit[j * (stride + 1)] = inverse_0;
  unit[(j + 1) * (stride + 1)] = inverse_1;
  unit[(j + 2) * (stride + 1)] = inverse_2;
}

// Takes entries j to j + 2 of x from b to D^-1 L^-1 b.
HWY_INLINE void substitute_forward(int stride, int j, const double* unit, const double* scaled,
                                   double* x) {
  double z0 = x[j];
  double z1 = x[j + 1];
  double z2 = x[j + 2];
  for (int k = 0; k < j; ++k) {
    const double* entries = scaled + k * stride + j;
    z0 -= entries[0] * x[k];
    z1 -= entries[1] * x[k];
    z2 -= entries[2] * x[k];
  }
  const double* corner = unit + j * (stride + 1);
  z1 -= corner[1] * z0;
  x[j] = z0 * corner[0];
  x[j + 1] = z1 * corner[stride + 1];
  x[j + 2] = (z2 - corner[2] * z0 - corner[stride + 2] * z1) * corner[2 * stride + 2];
}

// By L D L'. `scaled` holds L D, and `unit` holds L with the inverse of D on its diagonal.
void solve_symmetric(const Symmetric& matrix, const double* ridge, double* scratch, double* x) {
  const int stride = matrix.stride;
  double* const unit = scratch;
  double* const scaled = scratch + matrix.rows * stride;
  for (int j = 0; j < matrix.rows; j += 3) {
    if (ridge != nullptr) {
      eliminate_earlier(matrix, j, unit, scaled);
      eliminate_within(matrix, j, ridge, unit, scaled);
    }
    substitute_forward(stride, j, unit, scaled, x);
  }
  for (int j = matrix.rows - 3; j >= 0; j -= 3) {
    const double x2 = x[j + 2];
    const double x1 = x[j + 1] - unit[(j + 1) * stride + j + 2] * x2;
    const double x0 = x[j] - unit[j * stride + j + 2] * x2 - unit[j * stride + j + 1] * x1;
    x[j + 1] = x1;
    x[j] = x0;
    for (int k = j - 1; k >= 0; --k) {
      const double* entries = unit + k * stride + j;
      x[k] -= entries[2] * x2 + entries[1] * x1 + entries[0] * x0;
    }
  }
}

}  // namespace

Kernels core_kernels() { return {place_links, add_outer_products, solve_symmetric}; }

}  // namespace rigcast::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::ik {

HWY_EXPORT(core_kernels);

Kernels choose_kernels() { return HWY_DYNAMIC_DISPATCH(core_kernels)(); }

}  // namespace rigcast::ik
#endif
