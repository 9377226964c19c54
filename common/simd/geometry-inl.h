// Vectors, matrices and quaternions with one in each lane. Included once for each instruction set.
#if defined(RIGCAST_SIMD_GEOMETRY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_SIMD_GEOMETRY_INL_H_
#undef RIGCAST_SIMD_GEOMETRY_INL_H_
#else
#define RIGCAST_SIMD_GEOMETRY_INL_H_
#endif

#include <array>

#include "common/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::simd::HWY_NAMESPACE {

using Vec3 = std::array<Vec, 3>;
using Mat3 = std::array<Vec3, 3>;  // Columns.

struct Quat {
  Vec3 xyz;
  Vec w;
};

HWY_INLINE Vec3 all3(const std::array<double, 3>& v) { return {all(v[0]), all(v[1]), all(v[2])}; }
HWY_INLINE Vec3 load3(const Pack* packs) {
  return {load(packs[0]), load(packs[1]), load(packs[2])};
}
HWY_INLINE void store3(const Vec3& v, Pack* packs) {
  store(v[0], packs[0]);
  store(v[1], packs[1]);
  store(v[2], packs[2]);
}

HWY_INLINE Vec3 select(Mask mask, const Vec3& yes, const Vec3& no) {
  return {hn::IfThenElse(mask, yes[0], no[0]), hn::IfThenElse(mask, yes[1], no[1]),
          hn::IfThenElse(mask, yes[2], no[2])};
}
HWY_INLINE Quat select(Mask mask, const Quat& yes, const Quat& no) {
  return {select(mask, yes.xyz, no.xyz), hn::IfThenElse(mask, yes.w, no.w)};
}

HWY_INLINE Vec3 sum(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
HWY_INLINE Vec3 scaled(const Vec3& v, Vec by) { return {v[0] * by, v[1] * by, v[2] * by}; }

// v * by + to.
HWY_INLINE Vec3 add_scaled(const Vec3& v, Vec by, const Vec3& to) {
  return {hn::MulAdd(v[0], by, to[0]), hn::MulAdd(v[1], by, to[1]), hn::MulAdd(v[2], by, to[2])};
}

HWY_INLINE Vec dot(const Vec3& a, const Vec3& b) {
  return hn::MulAdd(a[2], b[2], hn::MulAdd(a[1], b[1], a[0] * b[0]));
}

HWY_INLINE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {hn::NegMulAdd(a[2], b[1], a[1] * b[2]), hn::NegMulAdd(a[0], b[2], a[2] * b[0]),
          hn::NegMulAdd(a[1], b[0], a[0] * b[1])};
}

HWY_INLINE Vec3 times(const Mat3& m, const Vec3& v) {
  return add_scaled(m[2], v[2], add_scaled(m[1], v[1], scaled(m[0], v[0])));
}
HWY_INLINE Mat3 times(const Mat3& a, const Mat3& b) {
  return {times(a, b[0]), times(a, b[1]), times(a, b[2])};
}

HWY_INLINE Vec3 times(const Quat& q, const Vec3& v) {
  const Vec3 twice = cross(q.xyz, sum(v, v));
  return sum(add_scaled(twice, q.w, v), cross(q.xyz, twice));
}
HWY_INLINE Quat times(const Quat& a, const Quat& b) {
  return {add_scaled(a.xyz, b.w, add_scaled(b.xyz, a.w, cross(a.xyz, b.xyz))),
          hn::MulSub(a.w, b.w, dot(a.xyz, b.xyz))};
}

HWY_INLINE Mat3 to_matrix(const Quat& q) {
  const Vec3 twice = sum(q.xyz, q.xyz);
  const Vec3 skew = scaled(twice, q.w);
  const Vec diagonal = all(1) - dot(twice, q.xyz);
  return {add_scaled(twice, q.xyz[0], {diagonal, skew[2], hn::Neg(skew[1])}),
          add_scaled(twice, q.xyz[1], {hn::Neg(skew[2]), diagonal, skew[0]}),
          add_scaled(twice, q.xyz[2], {skew[1], hn::Neg(skew[0]), diagonal})};
}

// Sums and differences of a rotation's entries make up 4 q q^T, whose largest column is the safest.
HWY_INLINE Quat to_quaternion(const Mat3& m) {
  const Vec ww = all(1) + m[0][0] + m[1][1] + m[2][2];
  const Vec3 squares =
      add_scaled({m[0][0], m[1][1], m[2][2]}, all(2), {all(2) - ww, all(2) - ww, all(2) - ww});
  const Vec3 with_w = {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]};
  const Vec xy = m[0][1] + m[1][0];
  const Vec xz = m[0][2] + m[2][0];
  const Vec yz = m[1][2] + m[2][1];

  Quat q = {with_w, ww};
  q = select(hn::Gt(squares[0], ww), Quat{{squares[0], xy, xz}, with_w[0]}, q);
  const Vec largest = hn::Max(ww, squares[0]);
  q = select(hn::Gt(squares[1], largest), Quat{{xy, squares[1], yz}, with_w[1]}, q);
  q = select(hn::Gt(squares[2], hn::Max(largest, squares[1])),
             Quat{{xz, yz, squares[2]}, with_w[2]}, q);
  const Vec shrink = all(1) / hn::Sqrt(hn::MulAdd(q.w, q.w, dot(q.xyz, q.xyz)));
  return {scaled(q.xyz, shrink), q.w * shrink};
}

}  // namespace rigcast::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
