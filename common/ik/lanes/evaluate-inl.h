// FK, the Jacobian and the error, in lanes. Included once for each instruction set.
#if defined(RIGCAST_ARM_EVALUATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_ARM_EVALUATE_INL_H_
#undef RIGCAST_ARM_EVALUATE_INL_H_
#else
#define RIGCAST_ARM_EVALUATE_INL_H_
#endif

#include <array>

#include "common/ik/lanes/kernel.h"
#include "common/simd/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::arm::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

using Vec6 = std::array<Vec, 6>;
using FrameRow = std::array<Vec, 4>;
using Frames = std::array<FrameRow, 3>;  // A Frame in each lane.

// Multiplies a frame on the left by a turn in the plane of two of its rows.
HWY_INLINE void turn_rows(Vec cos, Vec sin, FrameRow& first, FrameRow& second) {
#pragma GCC unroll 4
  for (int k = 0; k < 4; ++k) {
    const Vec old_first = first[k];
    first[k] = hn::NegMulAdd(sin, second[k], cos * old_first);
    second[k] = hn::MulAdd(sin, old_first, cos * second[k]);
  }
}

// With link_from_tip = (R, p), turning about the link's z moves the tip, in its own frame, by
// R^T (z x p) and turns it by R^T z. Sliding moves it by R^T z.
HWY_INLINE Vec6 jacobian_column(const Link& link, const Frames& link_from_tip) {
  const Vec position_gain = all(link.position_gain);
  const Vec x = position_gain * link_from_tip[0][3];
  const Vec y = position_gain * link_from_tip[1][3];
  Vec6 column;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    if (link.slides) {
      column[k] = position_gain * link_from_tip[2][k];
      column[k + 3] = all(0);
    } else {
      column[k] = hn::NegMulAdd(y, link_from_tip[0][k], x * link_from_tip[1][k]);
      column[k + 3] = all(link.rotation_gain) * link_from_tip[2][k];
    }
  }
  return column;
}

// Returns base_from_tip and fills in the columns. Walking from the tip gives each column as its
// link is passed, where walking from the base would need a second pass once the tip is known.
HWY_INLINE Frames walk_chain(const Chain& chain, VariableLanes* variables) {
  Frames frame;
#pragma GCC unroll 12
  for (int k = 0; k < 12; ++k) frame[k / 4][k % 4] = all(chain.last_from_tip[k / 4][k % 4]);

  for (const Link& link : chain.links) {
    VariableLanes& variable = variables[link.variable];
    const Vec motion = hn::MulAdd(all(link.scale), load(variable.value), all(link.shift));
    const SinCos turn =
        link.slides ? SinCos{all(link.sin_spin), all(link.cos_spin)} : sin_cos(motion);

    const Vec6 column = jacobian_column(link, frame);
#pragma GCC unroll 6
    for (int k = 0; k < 6; ++k) {
      store(link.shares_variable ? column[k] + load(variable.column[k]) : column[k],
            variable.column[k]);
    }

    if (link.slides) frame[2][3] += motion;
    turn_rows(turn.cos, turn.sin, frame[0], frame[1]);
    turn_rows(all(link.cos_twist), all(link.sin_twist), frame[1], frame[2]);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) frame[k][3] += all(link.origin[k]);
  }
  return frame;
}

// R^T v.
HWY_INLINE Vec3 into_frame(const Frames& frame, Vec x, Vec y, Vec z) {
  Vec3 result;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    result[k] = hn::MulAdd(frame[2][k], z, hn::MulAdd(frame[1][k], y, frame[0][k] * x));
  }
  return result;
}

// The unit axis of a rotation M by nearly half a turn, where its skew part vanishes. There M + I
// is 2 a a^T, whose largest column is the safest.
HWY_INLINE Vec3 half_turn_axis(Mat3 columns, const Vec3& skew) {
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) columns[k][k] += all(1);
  const Mask second = hn::Gt(columns[1][1], columns[0][0]);
  const Mask third = hn::Gt(columns[2][2], hn::Max(columns[0][0], columns[1][1]));
  const Vec3 axis = select(third, columns[2], select(second, columns[1], columns[0]));
  return scaled(axis, hn::CopySign(all(1) / hn::Sqrt(dot(axis, axis)), dot(axis, skew)));
}

// The rotation vector from the tip to the target, but with 6 sin(t/2) / (2 + cos(t/2)) for its
// angle t. That needs no arc tangent, rises with t, and falls short by at most t^5 / 2000.
HWY_INLINE Vec3 rotation_error(const Frames& base_from_tip, const Lanes& lanes) {
  Mat3 columns;  // Of tip_from_target.
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    columns[k] = into_frame(base_from_tip, load(lanes.target[0][k]), load(lanes.target[1][k]),
                            load(lanes.target[2][k]));
  }
  // 2 sin(t) axis.
  const Vec3 skew = {columns[1][2] - columns[2][1], columns[2][0] - columns[0][2],
                     columns[0][1] - columns[1][0]};
  const Vec trace = columns[0][0] + columns[1][1] + columns[2][2];
  const Vec cos_half = hn::Sqrt(hn::Max(hn::MulAdd(trace, all(0.25), all(0.25)), all(1e-30)));
  const Vec3 error = scaled(skew, all(1.5) / (cos_half * (cos_half + all(2))));

  const Mask half_turn = hn::Lt(cos_half, all(1e-3));
  if (HWY_LIKELY(!any(half_turn))) return error;
  const Vec angle = all(6) * hn::Sqrt(all(1) - cos_half * cos_half) / (cos_half + all(2));
  return select(half_turn, scaled(half_turn_axis(columns, skew), angle), error);
}

// Fills in the columns, `error` and `cost` at `value`. Returns the lanes that meet the criteria.
HWY_INLINE Mask evaluate(const Chain& chain, const Criteria& criteria, Lanes& lanes) {
  const Frames base_from_tip = walk_chain(chain, lanes.variables.data());
  const Vec weight = all(chain.position_weight);
  const Vec3 position =
      into_frame(base_from_tip, weight * (load(lanes.target[0][3]) - base_from_tip[0][3]),
                 weight * (load(lanes.target[1][3]) - base_from_tip[1][3]),
                 weight * (load(lanes.target[2][3]) - base_from_tip[2][3]));
  const Vec3 rotation =
      chain.rotation_weight > 0 ? rotation_error(base_from_tip, lanes) : all3({0, 0, 0});
  store3(position, &lanes.error[0]);
  store3(rotation, &lanes.error[3]);
  const Vec position_cost = dot(position, position);
  const Vec rotation_cost = dot(rotation, rotation);
  store(position_cost + rotation_cost, lanes.cost);
  return hn::And(hn::Le(position_cost, all(criteria.position_cost)),
                 hn::Le(rotation_cost, all(criteria.rotation_cost)));
}

}  // namespace rigcast::arm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
