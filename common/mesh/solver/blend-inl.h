// The blend of the examples, for an element in each lane. Included once for each instruction set.
#if defined(RIGCAST_MESH_BLEND_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_MESH_BLEND_INL_H_
#undef RIGCAST_MESH_BLEND_INL_H_
#else
#define RIGCAST_MESH_BLEND_INL_H_
#endif

#include <hwy/cache_control.h>

#include "common/mesh/examples/blocks.h"
#include "common/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::mesh_ik::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace ops = simd::HWY_NAMESPACE;
using ops::kLanes;
using ops::Vec;
using ops::Vec3;

using Gradient = std::array<Vec3, 2>;  // Along each tangent.

HWY_INLINE Vec dot_product(const Gradient& a, const Gradient& b) {
  return ops::dot(a[0], b[0]) + ops::dot(a[1], b[1]);
}

struct Feature {
  Gradient stretch;
  Vec3 logarithm;
};

HWY_INLINE Vec load_lanes(const PerElement<float>& numbers, int first) {
  return hn::PromoteTo(ops::Tag(), hn::LoadU(hn::Rebind<float, ops::Tag>(), &numbers[first]));
}

HWY_INLINE Vec load_lanes(const PerElement<double>& numbers, int first) {
  return hn::LoadU(ops::Tag(), &numbers[first]);
}

template <class Number>
HWY_INLINE Vec3 load_vector(const PerElement<Number>* xyz, int first) {
  return {load_lanes(xyz[0], first), load_lanes(xyz[1], first), load_lanes(xyz[2], first)};
}

inline constexpr int kBlocksAhead = 3;

// The elements that fill the lanes: those of one block, from `first` on.
struct Lanes {
  const ElementBlock* elements = nullptr;
  const FeatureBlock* features = nullptr;
  int examples = 0;
  int first = 0;
  bool is_near_end = false;  // No block lies kBlocksAhead further on.

  // Asks for these lanes' share of a later block. A large mesh does not fit in the cache, and the
  // CPU alone does not read far enough ahead.
  template <class Block>
  HWY_INLINE void prefetch(const Block* block, int blocks_ahead) const {
    constexpr int kCacheLine = 64;
    constexpr int kShare = sizeof(Block) * kLanes / kBlockSize;
    if (is_near_end) return;
    const char* share =
        reinterpret_cast<const char*>(block + blocks_ahead) + first / kLanes * kShare;
    for (int at = 0; at < kShare; at += kCacheLine) hwy::Prefetch(share + at);
  }

  [[nodiscard]] HWY_INLINE Feature feature(int example) const {
    const FeatureBlock& block = features[example];
    return {{load_vector(&block.stretch[0], first), load_vector(&block.stretch[3], first)},
            load_vector(block.logarithm.data(), first)};
  }
};

// a I + b [r]x + c r r^T, the form of every power series in [r]x.
struct Series {
  Vec a;
  Vec b;
  Vec c;

  [[nodiscard]] HWY_INLINE Series transposed() const { return {a, hn::Neg(b), c}; }

  [[nodiscard]] HWY_INLINE Vec3 times(const Vec3& r, const Vec3& v) const {
    return ops::add_scaled(r, c * ops::dot(r, v),
                           ops::add_scaled(ops::cross(r, v), b, ops::scaled(v, a)));
  }
};

// Up to this angle, the terms below give every digit of a double that rounding leaves.
inline constexpr double kLongestSeriesAngleRad = 4;
inline constexpr int kSeriesTerms = 14;

// 1 / p! - s / (p + 2)! + s^2 / (p + 4)! - ..., with alternate terms summed apart.
template <int kPower>
HWY_INLINE Vec alternating_series(Vec square) {
  static constexpr std::array<double, kSeriesTerms> kTerms = [] {
    std::array<double, kSeriesTerms> terms = {1};
    for (int i = 2; i <= kPower; ++i) terms[0] /= i;
    for (int k = 1; k < kSeriesTerms; ++k) {
      terms[k] = -terms[k - 1] / ((2 * k + kPower) * (2 * k + kPower - 1));
    }
    return terms;
  }();
  const Vec fourth = square * square;
  Vec even = ops::all(kTerms[kSeriesTerms - 2]);
  Vec odd = ops::all(kTerms[kSeriesTerms - 1]);
  for (int k = kSeriesTerms - 4; k >= 0; k -= 2) {
    even = hn::MulAdd(even, fourth, ops::all(kTerms[k]));
    odd = hn::MulAdd(odd, fourth, ops::all(kTerms[k + 1]));
  }
  return hn::MulAdd(odd, square, even);
}

// sin(t) / t, (1 - cos(t)) / t^2 and (t - sin(t)) / t^3, from t^2. Their series need no square root
// or division, and do not cancel at small angles.
HWY_INLINE Series left_jacobian(Vec square) {
  Vec second = alternating_series<2>(square);
  Vec third = alternating_series<3>(square);
  const ops::Mask is_long =
      hn::Gt(square, ops::all(kLongestSeriesAngleRad * kLongestSeriesAngleRad));
  if (HWY_UNLIKELY(ops::any(is_long))) {
    const Vec angle = hn::Sqrt(square);
    const ops::SinCos turn = ops::sin_cos(angle);
    second = hn::IfThenElse(is_long, (ops::all(1) - turn.cos) / square, second);
    third = hn::IfThenElse(is_long, (angle - turn.sin) / (angle * square), third);
  }
  return {hn::NegMulAdd(third, square, ops::all(1)), second, third};
}

// An element's M(w) = exp(r) S, where r = sum w_i log R_i and S = sum w_i S_i.
//
// To first order exp(r + dr) = exp(J dr) exp(r), with J the left Jacobian of SO(3) at r. So
//   dM/dw_i = (J log R_i) x M + exp(r) (S_i - S_rest).
// The paper leaves out J, which is right only when the rotations share an axis.
struct Blend {
  Gradient gradient;
  Vec3 r;
  Series rotation;
  Series jacobian;

  // dM/dw for the example with this feature.
  [[nodiscard]] HWY_INLINE Gradient derivative(const Feature& feature) const {
    const Vec3 spin = jacobian.times(r, feature.logarithm);
    return {ops::sum(ops::cross(spin, gradient[0]), rotation.times(r, feature.stretch[0])),
            ops::sum(ops::cross(spin, gradient[1]), rotation.times(r, feature.stretch[1]))};
  }

  // Its transpose: the dot product with a feature is that of `error` with the feature's derivative.
  [[nodiscard]] HWY_INLINE Feature pull_back(const Gradient& error) const {
    const Vec3 torque =
        ops::sum(ops::cross(gradient[0], error[0]), ops::cross(gradient[1], error[1]));
    const Series back = rotation.transposed();
    return {{back.times(r, error[0]), back.times(r, error[1])},
            jacobian.transposed().times(r, torque)};
  }
};

HWY_INLINE Blend blend_of(const Lanes& lanes, const double* weights) {
  Gradient stretch = {load_vector(&lanes.elements->rest_gradient[0], lanes.first),
                      load_vector(&lanes.elements->rest_gradient[3], lanes.first)};
  Vec3 r = ops::all3({0, 0, 0});
  lanes.prefetch(lanes.elements, kBlocksAhead);
  for (int i = 0; i < lanes.examples; ++i) {
    if (weights[i] == 0) continue;
    lanes.prefetch(lanes.features + i, kBlocksAhead * lanes.examples);
    const Vec weight = ops::all(weights[i]);
    const Feature feature = lanes.feature(i);
    stretch = {ops::add_scaled(feature.stretch[0], weight, stretch[0]),
               ops::add_scaled(feature.stretch[1], weight, stretch[1])};
    r = ops::add_scaled(feature.logarithm, weight, r);
  }
  const Vec square = ops::dot(r, r);
  const Series jacobian = left_jacobian(square);
  const Series rotation = {hn::NegMulAdd(jacobian.b, square, ops::all(1)), jacobian.a, jacobian.b};
  return {{rotation.times(r, stretch[0]), rotation.times(r, stretch[1])}, r, rotation, jacobian};
}

}  // namespace rigcast::mesh_ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
