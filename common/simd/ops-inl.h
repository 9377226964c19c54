// Arithmetic on lanes of doubles. Included once for each instruction set, hence Highway's guard.
#if defined(RIGCAST_SIMD_OPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_SIMD_OPS_INL_H_
#undef RIGCAST_SIMD_OPS_INL_H_
#else
#define RIGCAST_SIMD_OPS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "common/simd/pack.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, kMaxLanes>;
using Vec = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Vec all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Vec load(const Pack& pack) { return hn::Load(Tag(), pack.lane.data()); }
HWY_INLINE void store(Vec value, Pack& pack) { hn::Store(value, Tag(), pack.lane.data()); }

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }

struct SinCos {
  Vec sin;
  Vec cos;
};

// 1 - s / (p + 2)(p + 1) + ..., the even Taylor series of cos (p = 0) or of sin(x) / x (p = 1), in
// s = x^2. Alternate terms are summed apart, which halves the chain of dependent operations.
template <int kPower>
HWY_INLINE Vec taylor_series(Vec square, Vec fourth) {
  static constexpr std::array<double, 11> kTerms = [] {
    std::array<double, 11> terms = {1};
    for (int k = 1; k < 11; ++k)
      terms[k] = -terms[k - 1] / ((2 * k + kPower) * (2 * k + kPower - 1));
    return terms;
  }();
  Vec even = all(kTerms[10]);
  Vec odd = all(kTerms[9]);
#pragma GCC unroll 4
  for (int k = 8; k >= 2; k -= 2) {
    even = hn::MulAdd(even, fourth, all(kTerms[k]));
    odd = hn::MulAdd(odd, fourth, all(kTerms[k - 1]));
  }
  return hn::MulAdd(hn::MulAdd(even, square, odd), square, all(1));
}

// Within 1e-15 for angles up to 1e12. Highway's own Sin and Cos reduce the angle once each, and
// only hold for small ones.
HWY_INLINE SinCos sin_cos(Vec angle) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  // The reduction below needs a fused multiply-add.
  Pack sines;
  Pack cosines;
  store(angle, sines);
  for (int i = 0; i < kLanes; ++i) {
    cosines.lane[i] = std::cos(sines.lane[i]);
    sines.lane[i] = std::sin(sines.lane[i]);
  }
  return {load(sines), load(cosines)};
#else
  // Adding this rounds to a whole number and leaves that number's parity in the lowest bit.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kPiRemainder = 1.2246467991473532e-16;
  const Vec shifted = hn::MulAdd(angle, all(std::numbers::inv_pi), all(kRounder));
  const Vec half_turns = hn::Sub(shifted, all(kRounder));
  const Vec x = hn::NegMulAdd(half_turns, all(kPiRemainder),
                              hn::NegMulAdd(half_turns, all(std::numbers::pi), angle));
  const Vec sign =
      hn::BitCast(Tag(), hn::ShiftLeft<63>(hn::BitCast(hn::RebindToUnsigned<Tag>(), shifted)));
  const Vec square = hn::Mul(x, x);
  const Vec fourth = hn::Mul(square, square);
  return {hn::Mul(hn::Xor(x, sign), taylor_series<1>(square, fourth)),
          hn::Xor(taylor_series<0>(square, fourth), sign)};
#endif
}

}  // namespace rigcast::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
