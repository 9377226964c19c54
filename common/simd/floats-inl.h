// Arithmetic on lanes of floats, under the names that ops-inl.h has for doubles. Included once for
// each instruction set.
#if defined(RIGCAST_SIMD_FLOATS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_SIMD_FLOATS_INL_H_
#undef RIGCAST_SIMD_FLOATS_INL_H_
#else
#define RIGCAST_SIMD_FLOATS_INL_H_
#endif

#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <numbers>

#include "common/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::simd::HWY_NAMESPACE::floats {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kMaxLanes>;
using Vec = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using Vec3 = Vec3Of<Vec>;
using Mat3 = Mat3Of<Vec>;
using Quat = QuatOf<Vec>;

using simd::HWY_NAMESPACE::add_scaled;
using simd::HWY_NAMESPACE::cross;
using simd::HWY_NAMESPACE::dot;
using simd::HWY_NAMESPACE::scaled;
using simd::HWY_NAMESPACE::select;
using simd::HWY_NAMESPACE::sum;
using simd::HWY_NAMESPACE::times;
using simd::HWY_NAMESPACE::to_matrix;
using simd::HWY_NAMESPACE::to_quaternion;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

HWY_INLINE Vec all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Vec load(const FloatPack& pack) { return hn::Load(Tag(), pack.lane.data()); }
HWY_INLINE void store(Vec value, FloatPack& pack) { hn::Store(value, Tag(), pack.lane.data()); }

HWY_INLINE Vec3 all3(const std::array<float, 3>& v) { return {all(v[0]), all(v[1]), all(v[2])}; }
HWY_INLINE Vec3 load3(const FloatPack* packs) {
  return {load(packs[0]), load(packs[1]), load(packs[2])};
}
HWY_INLINE void store3(const Vec3& v, FloatPack* packs) {
  store(v[0], packs[0]);
  store(v[1], packs[1]);
  store(v[2], packs[2]);
}

// In memory a mask has all the bits of a lane set, or none.
HWY_INLINE Mask load_mask(const FloatPack& pack) { return hn::MaskFromVec(load(pack)); }
HWY_INLINE void store_mask(Mask mask, FloatPack& pack) {
  store(hn::VecFromMask(Tag(), mask), pack);
}
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }

struct SinCos {
  Vec sin;
  Vec cos;
};

// Within 2e-7 for angles up to 1e3, with fused multiply-add or without.
HWY_INLINE SinCos sin_cos(Vec angle) {
  // Adding this rounds to a whole number and leaves that number's parity in the lowest bit.
  constexpr float kRounder = 0x1.8p23F;
  constexpr float kShortPi = 3.140625F;  // Its whole multiples are exact.
  const Vec shifted = hn::MulAdd(angle, all(std::numbers::inv_pi_v<float>), all(kRounder));
  const Vec half_turns = shifted - all(kRounder);
  const Vec x = hn::NegMulAdd(half_turns, all(static_cast<float>(std::numbers::pi - kShortPi)),
                              hn::NegMulAdd(half_turns, all(kShortPi), angle));
  const Vec sign =
      hn::BitCast(Tag(), hn::ShiftLeft<31>(hn::BitCast(hn::RebindToUnsigned<Tag>(), shifted)));
  const Vec square = x * x;
  // 1 + s (a + b s + c s^2 + d s^3), fitted to the least largest error over a half turn.
  const auto series = [&](float a, float b, float c, float d) HWY_ATTR {
    const Vec tail = hn::MulAdd(hn::MulAdd(all(d), square, all(c)), square * square,
                                hn::MulAdd(all(b), square, all(a)));
    return hn::MulAdd(tail, square, all(1));
  };
  return {
      hn::Xor(x, sign) * series(-0.16666657F, 0.00833301607F, -0.000198065266F, 2.59985763e-06F),
      hn::Xor(series(-0.499999319F, 0.0416639791F, -0.00138558428F, 2.31923516e-05F), sign)};
}

// atan2(y, x), for y >= 0.
HWY_INLINE Vec angle_of(Vec y, Vec x) {
  const Vec acute = hn::Atan(Tag(), y / hn::Max(hn::Abs(x), all(1e-18F)));
  return hn::IfThenElse(hn::Lt(x, all(0)), all(std::numbers::pi_v<float>) - acute, acute);
}

}  // namespace rigcast::simd::HWY_NAMESPACE::floats
HWY_AFTER_NAMESPACE();

#endif
