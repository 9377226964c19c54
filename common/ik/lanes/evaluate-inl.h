// The effectors' errors and Jacobian, in lanes. Included once for each instruction set.
//
// An error is what is left to go, so a step x should have J x = error. The columns begin as each
// number's velocity and spin at the effector, which is what a plain pose goal needs. Other goals
// then replace those rows by their own combinations of them.
#if defined(RIGCAST_LANES_EVALUATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_LANES_EVALUATE_INL_H_
#undef RIGCAST_LANES_EVALUATE_INL_H_
#else
#define RIGCAST_LANES_EVALUATE_INL_H_
#endif

#include <array>
#include <span>

#include "common/ik/lanes/place-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::lanes::HWY_NAMESPACE {

HWY_INLINE Vec3 difference(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

// The dot product of each of three vectors with v.
HWY_INLINE Vec3 along(const Mat3& vectors, const Vec3& v) {
  return {dot(vectors[0], v), dot(vectors[1], v), dot(vectors[2], v)};
}

HWY_INLINE void fill_columns(const Program& program, const Effector& effector, const Vec3& point,
                             const Lanes& lanes, std::span<Packs6> columns) {
  const Packs6* const axes = lanes.axes.data();
  const Term* const end = program.terms.data() + effector.end_term;
  for (const Term* term = program.terms.data() + effector.first_term; term != end; ++term) {
    const Packs6& axis = axes[term->axis];
    Packs6& column = columns[term->column];
    Vec3 spin = scaled(load3(&axis[0]), all(term->gain));
    Vec3 velocity = cross(spin, difference(point, load3(&axis[3])));
    if (HWY_UNLIKELY(term->slides)) {
      velocity = spin;
      spin = all3({0, 0, 0});
    }
    if (HWY_UNLIKELY(term->adds)) {
      velocity = sum(velocity, load3(&column[0]));
      spin = sum(spin, load3(&column[3]));
    }
    store3(velocity, &column[0]);
    store3(spin, &column[3]);
  }
}

// Replaces the three rows from `first` by their dot products with `rows`.
HWY_INLINE void combine_rows(int first, const Mat3& rows, std::span<Packs6> columns) {
  for (Packs6& column : columns) store3(along(rows, load3(&column[first])), &column[first]);
}

HWY_INLINE Vec3 clear_rows(int first, std::span<Packs6> columns) {
  for (Packs6& column : columns) store3(all3({0, 0, 0}), &column[first]);
  return all3({0, 0, 0});
}

HWY_INLINE Vec3 weigh_rows(int first, float weight, const Vec3& error, std::span<Packs6> columns) {
  if (weight == 1) return error;
  for (Packs6& column : columns) store3(scaled(load3(&column[first]), all(weight)), &column[first]);
  return scaled(error, all(weight));
}

// Takes the slack off an error, and returns 1 where its row still counts, else 0. One that is at
// the edge counts, or it would drop out of the next step and be pushed over again.
HWY_INLINE Vec take_slack(float slack, Vec& error) {
  const Vec counts = hn::IfThenElseZero(hn::Ge(hn::Abs(error), all(0.999F * slack)), all(1));
  error -= hn::Min(hn::Max(error, all(-slack)), all(slack));
  return counts;
}

HWY_INLINE Vec3 take_slack(const Triple& slack, int first, Vec3 error, Mat3 rows,
                           std::span<Packs6> columns) {
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) rows[k] = scaled(rows[k], take_slack(slack[k], error[k]));
  combine_rows(first, rows, columns);
  return error;
}

// The turn from the tip to the target, in the target's axes.
struct Turn {
  Vec3 axis;
  Vec angle_rad;
  Vec half_cotangent;  // (angle / 2) cot(angle / 2).
};

HWY_INLINE Turn turn_to_target(const Mat3& tip, const Mat3& target) {
  const Quat q =
      to_quaternion(Mat3{along(tip, target[0]), along(tip, target[1]), along(tip, target[2])});
  const Vec sine = hn::Sqrt(dot(q.xyz, q.xyz) + all(1e-30F));
  const Vec per_sine = all(1) / sine;
  const Vec half_rad = angle_of(sine, hn::Abs(q.w));
  return {scaled(q.xyz, hn::CopySign(per_sine, q.w)), half_rad + half_rad,
          half_rad * hn::Abs(q.w) * per_sine};
}

// The rotation vector from the tip to the target, but with 6 sin(t/2) / (2 + cos(t/2)) for its
// angle t. That needs no arc tangent, rises with t, and falls short by at most t^5 / 2000.
HWY_INLINE Vec3 rotation_error(const Mat3& tip, const Mat3& target) {
  // 2 sin(t) axis.
  const Vec3 skew =
      sum(sum(cross(tip[0], target[0]), cross(tip[1], target[1])), cross(tip[2], target[2]));
  const Vec trace = dot(tip[0], target[0]) + dot(tip[1], target[1]) + dot(tip[2], target[2]);
  const Vec cos_half = hn::Sqrt(hn::Max(hn::MulAdd(trace, all(0.25F), all(0.25F)), all(1e-12F)));
  const Vec3 error = scaled(skew, all(1.5F) / (cos_half * (cos_half + all(2))));

  // Near half a turn the skew part is lost in rounding.
  const Mask half_turn = hn::Lt(cos_half, all(3e-3F));
  if (HWY_LIKELY(!any(half_turn))) return error;
  return select(half_turn, scaled(times(target, turn_to_target(tip, target).axis), all(3)), error);
}

// Slack leaves the angle large in an answer, so this needs the true logarithm and its derivative.
HWY_NOINLINE inline Vec3 slack_rotation_error(const Effector& effector, const Mat3& tip,
                                              const Mat3& target, std::span<Packs6> columns) {
  const Turn turn = turn_to_target(tip, target);
  const Vec3 error = scaled(turn.axis, turn.angle_rad);
  const Vec3 axis = times(target, turn.axis);
  const Vec3 half_error = scaled(axis, all(0.5F) * turn.angle_rad);
  Mat3 rows;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    rows[k] = add_scaled(target[k], turn.half_cotangent,
                         add_scaled(axis, (all(1) - turn.half_cotangent) * turn.axis[k],
                                    cross(target[k], half_error)));
  }
  return take_slack(effector.angle_slack_rad, 3, error, rows, columns);
}

// For the tip's z and the direction `toward`. The first row is the angle between them, and the
// second keeps the axis from straying sideways on its way. An aim's direction changes as the ray's
// start moves, which is `lever` from the point that the columns are for.
HWY_NOINLINE inline Vec3 axis_error(const Effector& effector, const Mat3& tip, const Vec3& toward,
                                    const Vec3& lever, std::span<Packs6> columns) {
  Vec3 seen = along(tip, toward);
  seen[0] += hn::CopySign(all(1e-15F), seen[0]);
  const Vec across = hn::Sqrt(hn::MulAdd(seen[0], seen[0], seen[1] * seen[1]));
  const Vec per_across = all(1) / across;
  const Vec3 ahead = add_scaled(tip[0], seen[0] * per_across, scaled(tip[1], seen[1] * per_across));
  const Vec3 pivot = cross(tip[2], ahead);
  const Vec distance = hn::Sqrt(hn::MulAdd(seen[2], seen[2], across * across));

  Vec error = angle_of(across, seen[2]);
  const Vec counts = take_slack(effector.angle_slack_rad[0], error);
  const Vec sideways = hn::Min(error * distance * per_across, all(1));
  std::array<Vec3, 2> by_spin = {scaled(pivot, counts), scaled(ahead, hn::Neg(sideways))};
  std::array<Vec3, 2> by_velocity = {all3({0, 0, 0}), all3({0, 0, 0})};
  if (effector.angle == Effector::Angle::kAim) {
    const Vec per_distance = all(1) / hn::Max(distance, all(1e-3F));
    by_velocity = {scaled(cross(pivot, toward), counts * per_distance * per_distance),
                   scaled(pivot, sideways * per_distance)};
    for (int k = 0; k < 2; ++k) by_spin[k] = sum(by_spin[k], cross(lever, by_velocity[k]));
  }
  for (Packs6& column : columns) {
    const Vec3 velocity = load3(&column[0]);
    const Vec3 spin = load3(&column[3]);
    store3({dot(by_spin[0], spin) + dot(by_velocity[0], velocity),
            dot(by_spin[1], spin) + dot(by_velocity[1], velocity), all(0)},
           &column[3]);
  }
  return {error, all(0), all(0)};
}

HWY_INLINE Vec3 angle_error(const Effector& effector, const Frame& link, const Vec3& point,
                            const EffectorLanes& own, std::span<Packs6> columns) {
  if (effector.angle == Effector::Angle::kNone) return clear_rows(3, columns);
  if (effector.angle == Effector::Angle::kRotation && !effector.has_rotation_slack) {
    return rotation_error(link.axes, load9(own.axes.data()));
  }
  const Mat3 tip = times(link.axes, all9(effector.basis));
  if (effector.angle == Effector::Angle::kRotation) {
    return slack_rotation_error(effector, tip, load9(own.axes.data()), columns);
  }
  const Vec3 start = point_in_space(link, effector.ray_start);
  Vec3 toward = load3(own.axes.data());
  if (effector.angle == Effector::Angle::kAim) toward = difference(toward, start);
  return axis_error(effector, tip, toward, difference(start, point), columns);
}

HWY_INLINE Vec3 position_error(const Effector& effector, const Vec3& point,
                               const EffectorLanes& own, std::span<Packs6> columns) {
  if (!effector.has_position) return clear_rows(0, columns);
  const Vec3 error = difference(load3(own.position.data()), point);
  if (!effector.has_position_slack) return error;
  const Mat3 axes = all9(effector.slack_axes);
  return take_slack(effector.position_slack, 0, along(axes, error), axes, columns);
}

// Fills in the columns, errors and costs at `value`. Returns the lanes that are within bounds.
HWY_INLINE Mask evaluate(const Program& program, Lanes& lanes) {
  place_links(program, lanes);
  Mask reached = hn::FirstN(Tag(), kLanes);
  Vec cost = all(0);
  EffectorLanes* own = lanes.effectors.data();
  for (const Effector& effector : program.effectors) {
    const std::span columns(lanes.columns.data() + effector.first_column,
                            lanes.columns.data() + effector.end_column);
    const Vec3 point = point_in_space(load_frame(lanes.links[effector.link]), effector.point);
    fill_columns(program, effector, point, lanes, columns);
    // The angle comes first, since an aim reads the rows that the position may replace.
    Vec3 angle =
        angle_error(effector, load_frame(lanes.links[effector.link]), point, *own, columns);
    Vec3 position = position_error(effector, point, *own, columns);
    if (HWY_UNLIKELY(program.is_weighted)) {
      position = weigh_rows(0, effector.position_weight, position, columns);
      angle = weigh_rows(3, effector.angle_weight, angle, columns);
    }
    store3(position, &own->error[0]);
    store3(angle, &own->error[3]);
    const Vec position_cost = dot(position, position);
    const Vec angle_cost = dot(angle, angle);
    store(position_cost + angle_cost, own->cost);
    cost += position_cost + angle_cost;
    reached = hn::And(reached, hn::And(hn::Le(position_cost, load(own->position_bound)),
                                       hn::Le(angle_cost, load(own->angle_bound))));
    ++own;
  }
  store(cost, lanes.cost);
  return reached;
}

}  // namespace rigcast::ik::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
