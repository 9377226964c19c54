// One step of each attempt, within its bounds. Included once for each instruction set.
#if defined(RIGCAST_LANES_STEP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGCAST_LANES_STEP_INL_H_
#undef RIGCAST_LANES_STEP_INL_H_
#else
#define RIGCAST_LANES_STEP_INL_H_
#endif

#include "common/ik/lanes/solve-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::lanes::HWY_NAMESPACE {

HWY_INLINE Mask lanes_with(Attempt kind, const Lanes& lanes) {
  return hn::Eq(load(lanes.attempt), all(static_cast<float>(kind)));
}

// Turns the chord from a quaternion to its posture into the arc, the short way round.
HWY_INLINE void pull_along_arc(float unit, NumberLanes* numbers) {
  std::array<Vec, 4> across;
  Vec along = all(0);
  Vec square = all(0);
  for (int k = 0; k < 4; ++k) {
    along = hn::MulAdd(load(numbers[k].before), load(numbers[k].posture), along);
    square = hn::MulAdd(load(numbers[k].before), load(numbers[k].before), square);
  }
  Vec gap = all(1e-30F);
  for (int k = 0; k < 4; ++k) {
    across[k] = hn::NegMulAdd(along / square, load(numbers[k].before), load(numbers[k].posture));
    gap = hn::MulAdd(across[k], across[k], gap);
  }
  gap = hn::Sqrt(gap);
  const Vec arc = angle_of(gap, hn::Abs(along) / hn::Sqrt(square)) * all(1 / unit);
  for (int k = 0; k < 4; ++k) store(across[k] * hn::CopySign(arc / gap, along), numbers[k].pull);
}

// Returns the squared distance from the posture.
HWY_INLINE Vec set_pulls(const Program& program, Mask pulling, Lanes& lanes) {
  const Vec share = load(lanes.pull_share);
  Vec cost = all(0);
  NumberLanes* number = lanes.numbers.data();
  for (const Number& described : program.numbers) {
    if (described.preferred && described.rotation_part == 0) {
      pull_along_arc(static_cast<float>(described.unit), number);
    }
    const Vec gap = !described.preferred           ? all(0)
                    : described.rotation_part >= 0 ? load(number->pull)
                                                   : load(number->posture) - load(number->before);
    cost = hn::MulAdd(gap, gap, cost);
    store(hn::IfThenElseZero(pulling, share * gap), number++->pull);
  }
  return cost;
}

HWY_INLINE void set_offsets(bool pulls, Lanes& lanes) {
  for (NumberLanes& number : lanes.numbers) {
    store(hn::IfThenElse(load_mask(number.free), pulls ? load(number.pull) : all(0),
                         load(number.value) - load(number.before)),
          number.offset);
  }
}

// In the `moving` lanes, moves the free numbers, adds to the active set those that this takes to a
// bound, and releases those that no longer push against theirs. Returns the lanes where it changed.
HWY_INLINE Mask move_numbers(bool pulls, Mask moving, Lanes& lanes) {
  Mask changed = hn::FirstN(Tag(), 0);
  for (NumberLanes& number : lanes.numbers) {
    const Vec start = pulls ? load(number.before) + load(number.pull) : load(number.before);
    const Vec wanted = start + load(number.step);
    const Vec allowed = hn::Min(hn::Max(wanted, load(number.lower)), load(number.upper));
    const Mask was_free = load_mask(number.free);
    const Vec value = hn::IfThenElse(hn::And(was_free, moving), allowed, load(number.value));
    const Mask free = hn::Or(hn::Eq(allowed, wanted), hn::Ne(allowed, value));
    const Mask flipped = hn::And(hn::Xor(free, was_free), moving);
    store(value, number.value);
    store_mask(hn::Xor(was_free, flipped), number.free);
    changed = hn::Or(changed, flipped);
  }
  return changed;
}

// The poses that reach form a curved surface, on which a full pull may overshoot the posture or
// fall far short of it. Two steps show the curvature h along the first, and the next pulls by
// 1 / h. The step just found is shortened to that too, and to a safe length, and becomes the pull.
HWY_INLINE void pace_pulls(Mask pulling, Lanes& lanes) {
  constexpr float kLongestRad = 0.5F;
  constexpr float kLeastShare = 0.05F;
  constexpr float kMostShare = 8;
  Vec square = all(0);
  Vec overlap = all(0);
  Vec last_square = all(1e-30F);
  for (const NumberLanes& number : lanes.numbers) {
    const Vec step = load(number.value) - load(number.before);
    const Vec last = load(number.last_step);
    square = hn::MulAdd(step, step, square);
    overlap = hn::MulAdd(step, last, overlap);
    last_square = hn::MulAdd(last, last, last_square);
  }
  const Mask is_first = hn::Eq(load(lanes.evaluations), all(1));
  const Vec share = load(lanes.pull_share);
  const Vec curvature = all(1) / load(lanes.last_share) - overlap / (share * last_square);
  const Vec next = hn::IfThenElse(
      is_first, all(1),
      all(1) / hn::Min(hn::Max(curvature, all(1 / kMostShare)), all(1 / kLeastShare)));
  // A step that turns back shows that the last was too long, which ends any oscillation.
  Vec longest = load(lanes.longest_pull);
  longest = hn::IfThenElse(hn::Lt(overlap, all(0)), longest * all(0.5F), longest);
  longest = hn::IfThenElse(is_first, all(kLongestRad), longest);
  const Vec kept = hn::Min(hn::Min(longest / hn::Sqrt(square), next / share), all(1));
  for (NumberLanes& number : lanes.numbers) {
    const Vec step = kept * (load(number.value) - load(number.before));
    store(hn::IfThenElseZero(pulling, step), number.pull);
    store(hn::IfThenElse(pulling, load(number.before) + step, load(number.value)), number.value);
  }
  store(hn::IfThenElse(pulling, longest, load(lanes.longest_pull)), lanes.longest_pull);
  store(hn::IfThenElse(pulling, kept * share, load(lanes.last_share)), lanes.last_share);
  store(hn::IfThenElse(pulling, next, share), lanes.pull_share);
}

// Ends the pull once its step is next to nothing. The steps are not checked one by one, so the
// posture's `cost` must by then be no higher than at first.
HWY_INLINE void review_pulls(Mask pulling, Vec cost, Lanes& lanes) {
  constexpr float kAtRestRad = 1e-4F;
  Vec square = all(0);
  for (NumberLanes& number : lanes.numbers) {
    const Vec step = load(number.value) - load(number.before);
    square = hn::MulAdd(step, step, square);
    store(hn::IfThenElse(pulling, step, load(number.last_step)), number.last_step);
  }
  const Mask is_first = hn::And(pulling, hn::Eq(load(lanes.evaluations), all(1)));
  const Vec first_cost = hn::IfThenElse(is_first, cost, load(lanes.first_posture_cost));
  store(first_cost, lanes.first_posture_cost);
  const Mask rests = hn::And(pulling, hn::Lt(square, all(kAtRestRad * kAtRestRad)));
  const Vec verdict = hn::IfThenZeroElse(hn::Le(cost, first_cost * all(1.001F)), all(-1));
  store(hn::IfThenElse(rests, verdict, load(lanes.pull_share)), lanes.pull_share);
}

// Non-monotone attempts carry a changed active set into their next step. The others solve again
// until it stops changing, which makes the step the best one within the bounds.
HWY_NOINLINE inline void step_within_bounds(const Program& program, Mask stepping, Vec damping,
                                            RightSide side, Lanes& lanes) {
  constexpr int kMaxPasses = 4;
  const bool pulls = side != RightSide::kErrors;
  for (int pass = 0; pass < kMaxPasses && any(stepping); ++pass) {
    if (side != RightSide::kErrors) set_offsets(pulls, lanes);
    solve_step(program, damping, side, lanes);
    stepping =
        hn::AndNot(lanes_with(Attempt::kNonmonotone, lanes), move_numbers(pulls, stepping, lanes));
    if (side == RightSide::kErrors) side = RightSide::kBoth;
  }
}

HWY_INLINE void take_step(const Program& program, Mask stepping, Lanes& lanes) {
  if (!any(stepping)) return;
  // In proportion to |e|^2, it fades fast enough to keep convergence quadratic. Far from the goal
  // it follows |e|, as the curvature that Gauss-Newton leaves out does. The floor is for rounding.
  const Vec cost = load(lanes.cost);
  const Vec floor = all(2e-7F * static_cast<float>(program.terms.size()));
  const Vec damping =
      hn::MulAdd(load(lanes.damping_factor), hn::Min(cost, all(4) * hn::Sqrt(cost)), floor);
  const Mask pulling = hn::And(hn::And(stepping, lanes_with(Attempt::kPosture, lanes)),
                               hn::Gt(load(lanes.pull_share), all(0)));
  const bool pulls = any(pulling);
  Vec posture_cost = all(0);
  if (pulls) {
    // The part of the pull that leaves the effectors where they are is found first, by itself.
    posture_cost = set_pulls(program, pulling, lanes);
    step_within_bounds(program, pulling, floor, RightSide::kOffsets, lanes);
    pace_pulls(pulling, lanes);
  }
  step_within_bounds(program, stepping, damping, pulls ? RightSide::kBoth : RightSide::kErrors,
                     lanes);
  if (pulls) review_pulls(pulling, posture_cost, lanes);
}

}  // namespace rigcast::ik::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
