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

// These serve lanes of floats too.
template <class V>
using Vec3Of = std::array<V, 3>;
template <class V>
using Mat3Of = std::array<Vec3Of<V>, 3>;  // Columns.
template <class V>
struct QuatOf {
  Vec3Of<V> xyz;
  V w;
};

using Vec3 = Vec3Of<Vec>;
using Mat3 = Mat3Of<Vec>;
using Quat = QuatOf<Vec>;

HWY_INLINE Vec3 all3(const std::array<double, 3>& v) { return {all(v[0]), all(v[1]), all(v[2])}; }
HWY_INLINE Vec3 load3(const Pack* packs) {
  return {load(packs[0]), load(packs[1]), load(packs[2])};
}
HWY_INLINE void store3(const Vec3& v, Pack* packs) {
  store(v[0], packs[0]);
  store(v[1], packs[1]);
  store(v[2], packs[2]);
}

template <class V>
HWY_INLINE V constant(int value) {
  return hn::Set(hn::DFromV<V>(), value);
}

template <class V>
HWY_INLINE Vec3Of<V> select(hn::Mask<hn::DFromV<V>> mask, const Vec3Of<V>& yes,
                            const Vec3Of<V>& no) {
  return {hn::IfThenElse(mask, yes[0], no[0]), hn::IfThenElse(mask, yes[1], no[1]),
          hn::IfThenElse(mask, yes[2], no[2])};
}
template <class V>
HWY_INLINE QuatOf<V> select(hn::Mask<hn::DFromV<V>> mask, const QuatOf<V>& yes,
                            const QuatOf<V>& no) {
  return {select(mask, yes.xyz, no.xyz), hn::IfThenElse(mask, yes.w, no.w)};
}

template <class V>
HWY_INLINE Vec3Of<V> sum(const Vec3Of<V>& a, const Vec3Of<V>& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
template <class V>
HWY_INLINE Vec3Of<V> scaled(const Vec3Of<V>& v, V by) {
  return {v[0] * by, v[1] * by, v[2] * by};
}

// v * by + to.
template <class V>
HWY_INLINE Vec3Of<V> add_scaled(const Vec3Of<V>& v, V by, const Vec3Of<V>& to) {
  return {hn::MulAdd(v[0], by, to[0]), hn::MulAdd(v[1], by, to[1]), hn::MulAdd(v[2], by, to[2])};
}

template <class V>
HWY_INLINE V dot(const Vec3Of<V>& a, const Vec3Of<V>& b) {
  return hn::MulAdd(a[2], b[2], hn::MulAdd(a[1], b[1], a[0] * b[0]));
}

template <class V>
HWY_INLINE Vec3Of<V> cross(const Vec3Of<V>& a, const Vec3Of<V>& b) {
  return {hn::NegMulAdd(a[2], b[1], a[1] * b[2]), hn::NegMulAdd(a[0], b[2], a[2] * b[0]),
          hn::NegMulAdd(a[1], b[0], a[0] * b[1])};
}

template <class V>
HWY_INLINE Vec3Of<V> times(const Mat3Of<V>& m, const Vec3Of<V>& v) {
  return add_scaled(m[2], v[2], add_scaled(m[1], v[1], scaled(m[0], v[0])));
}
template <class V>
HWY_INLINE Mat3Of<V> times(const Mat3Of<V>& a, const Mat3Of<V>& b) {
  return {times(a, b[0]), times(a, b[1]), times(a, b[2])};
}

template <class V>
HWY_INLINE Vec3Of<V> times(const QuatOf<V>& q, const Vec3Of<V>& v) {
  const Vec3Of<V> twice = cross(q.xyz, sum(v, v));
  return sum(add_scaled(twice, q.w, v), cross(q.xyz, twice));
}
template <class V>
HWY_INLINE QuatOf<V> times(const QuatOf<V>& a, const QuatOf<V>& b) {
  return {add_scaled(a.xyz, b.w, add_scaled(b.xyz, a.w, cross(a.xyz, b.xyz))),
          hn::MulSub(a.w, b.w, dot(a.xyz, b.xyz))};
}

template <class V>
HWY_INLINE Mat3Of<V> to_matrix(const QuatOf<V>& q) {
  const Vec3Of<V> twice = sum(q.xyz, q.xyz);
  const Vec3Of<V> skew = scaled(twice, q.w);
  const V diagonal = constant<V>(1) - dot(twice, q.xyz);
  return {add_scaled(twice, q.xyz[0], {diagonal, skew[2], hn::Neg(skew[1])}),
          add_scaled(twice, q.xyz[1], {hn::Neg(skew[2]), diagonal, skew[0]}),
          add_scaled(twice, q.xyz[2], {skew[1], hn::Neg(skew[0]), diagonal})};
}

// Sums and differences of a rotation's entries make up 4 q q^T, whose largest column is the safest.
template <class V>
HWY_INLINE QuatOf<V> to_quaternion(const Mat3Of<V>& m) {
  const V ww = constant<V>(1) + m[0][0] + m[1][1] + m[2][2];
  const Vec3Of<V> squares =
      add_scaled({m[0][0], m[1][1], m[2][2]}, constant<V>(2),
                 {constant<V>(2) - ww, constant<V>(2) - ww, constant<V>(2) - ww});
  const Vec3Of<V> with_w = {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0]};
  const V xy = m[0][1] + m[1][0];
  const V xz = m[0][2] + m[2][0];
  const V yz = m[1][2] + m[2][1];

  QuatOf<V> q = {with_w, ww};
  q = select(hn::Gt(squares[0], ww), QuatOf<V>{{squares[0], xy, xz}, with_w[0]}, q);
  const V largest = hn::Max(ww, squares[0]);
  q = select(hn::Gt(squares[1], largest), QuatOf<V>{{xy, squares[1], yz}, with_w[1]}, q);
  q = select(hn::Gt(squares[2], hn::Max(largest, squares[1])),
             QuatOf<V>{{xz, yz, squares[2]}, with_w[2]}, q);
  const V shrink = constant<V>(1) / hn::Sqrt(hn::MulAdd(q.w, q.w, dot(q.xyz, q.xyz)));
  return {scaled(q.xyz, shrink), q.w * shrink};
}

}  // namespace rigcast::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
