// FK and the joints' axes, in lanes. Included once for each instruction set.
#if defined(RIGCAST_LANES_PLACE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_LANES_PLACE_INL_H_
#undef RIGCAST_LANES_PLACE_INL_H_
#else
#define RIGCAST_LANES_PLACE_INL_H_
#endif

#include <array>

#include "common/ik/lanes/kernel.h"
#include "common/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::lanes::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE::floats;

struct Frame {
  Mat3 axes;
  Vec3 origin;
};

HWY_INLINE Mat3 all9(const Basis& basis) {
  return {all3(basis[0]), all3(basis[1]), all3(basis[2])};
}
HWY_INLINE Mat3 load9(const FloatPack* packs) {
  return {load3(packs), load3(packs + 3), load3(packs + 6)};
}
HWY_INLINE Frame load_frame(const LinkLanes& link) {
  return {load9(link.space_from_link.data()), load3(&link.space_from_link[9])};
}

HWY_INLINE Vec3 point_in_space(const Frame& frame, const Triple& point) {
  return add_scaled(frame.axes[2], all(point[2]),
                    add_scaled(frame.axes[1], all(point[1]),
                               add_scaled(frame.axes[0], all(point[0]), frame.origin)));
}

// Turns two axes of a frame about the third.
HWY_INLINE void turn_axes(Vec cos, Vec sin, Vec3& first, Vec3& second) {
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const Vec old_first = first[k];
    first[k] = hn::MulAdd(sin, second[k], cos * old_first);
    second[k] = hn::NegMulAdd(sin, old_first, cos * second[k]);
  }
}

HWY_INLINE void store_axis(const Vec3& direction, const Vec3& origin, Packs6& axis) {
  store3(direction, &axis[0]);
  store3(origin, &axis[3]);
}

HWY_INLINE void tilt(const Link& link, Frame& frame) {
  turn_axes(all(link.basis[1][1]), all(link.basis[1][2]), frame.axes[1], frame.axes[2]);
}

// A change d of a quaternion q turns at 2 Im(d q*) / |q|^2, in the frame before the ball.
HWY_INLINE void turn_ball(const Link& link, NumberLanes* numbers, Packs6* axes, Frame& frame) {
  const Vec3 given = {load(numbers[0].value), load(numbers[1].value), load(numbers[2].value)};
  const Vec given_w = load(numbers[3].value);
  const Vec shrink = all(1) / hn::Sqrt(hn::MulAdd(given_w, given_w, dot(given, given)));
  const Quat q = {scaled(given, shrink), given_w * shrink};

  // Steps lengthen it, which would make the joint ever stiffer.
  const Mask is_kept = hn::Lt(hn::Abs(shrink - all(link.scale)), all(1e-3F * link.scale));
  const Vec factor = hn::IfThenElse(is_kept, all(1), shrink * all(1 / link.scale));
#pragma GCC unroll 4
  for (int k = 0; k < 4; ++k) store(load(numbers[k].value) * factor, numbers[k].value);

  const Vec gain = all(2) * hn::IfThenElse(is_kept, shrink, all(link.scale));
  const Vec3 v = scaled(q.xyz, gain);
  const Vec w = q.w * gain;
  store_axis(times(frame.axes, Vec3{w, v[2], hn::Neg(v[1])}), frame.origin, axes[0]);
  store_axis(times(frame.axes, Vec3{hn::Neg(v[2]), w, v[0]}), frame.origin, axes[1]);
  store_axis(times(frame.axes, Vec3{v[1], hn::Neg(v[0]), w}), frame.origin, axes[2]);
  store_axis(times(frame.axes, scaled(v, all(-1))), frame.origin, axes[3]);
  frame.axes = times(frame.axes, to_matrix(q));
}

HWY_INLINE Vec motion_of(const Link& link, const NumberLanes* numbers) {
  return hn::MulAdd(all(link.scale), load(numbers[link.number].value), all(link.shift));
}

// Where a link is before its own motion.
HWY_INLINE Frame base_of(const Link& link, const LinkLanes* placed) {
  if (link.parent < 0) return {all9(link.basis), all3(link.origin)};
  Frame frame = load_frame(placed[link.parent]);
  frame.origin = point_in_space(frame, link.origin);
  frame.axes = times(frame.axes, all9(link.basis));
  return frame;
}

HWY_INLINE void place_links(const Program& program, Lanes& lanes) {
  NumberLanes* const numbers = lanes.numbers.data();
  LinkLanes* const placed = lanes.links.data();
  const Link* const end = program.links.data() + program.links.size();
  // Apart from the walk, these overlap with each other and leave it its registers.
  LinkLanes* own = placed;
  for (const Link& link : program.links) {
    const SinCos turn = sin_cos(motion_of(link, numbers));
    store(turn.sin, own->sin);
    store(turn.cos, own++->cos);
  }

  own = placed;
  Packs6* axis = lanes.axes.data();
  for (const Link* link = program.links.data(); link != end; ++own) {
    Frame frame = base_of(*link, placed);
    if (link->kind == Link::Kind::kBall) {
      turn_ball(*link, numbers + link->number, axis, frame);
      axis += 4;
    } else {
      store_axis(frame.axes[2], frame.origin, *axis++);
      if (link->kind == Link::Kind::kTurn) {
        turn_axes(load(own->cos), load(own->sin), frame.axes[0], frame.axes[1]);
      } else {
        frame.origin = add_scaled(frame.axes[2], motion_of(*link, numbers), frame.origin);
      }
    }
    // Along a run of hinges the frame stays in the registers.
    for (++link; link != end && link->extends_run; ++link) {
      ++own;
      frame.origin = point_in_space(frame, link->origin);
      tilt(*link, frame);
      store_axis(frame.axes[2], frame.origin, *axis++);
      turn_axes(load(own->cos), load(own->sin), frame.axes[0], frame.axes[1]);
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) store3(frame.axes[k], &own->space_from_link[3 * k]);
    store3(frame.origin, &own->space_from_link[9]);
  }
}

}  // namespace rigcast::ik::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
