#include "common/ik/lanes/kernel.h"

#include <array>
#include <cstdint>
#include <limits>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/ik/lanes/kernel.cpp"
#include <hwy/foreach_target.h>

#include "common/ik/lanes/evaluate-inl.h"
#include "common/ik/lanes/step-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rigcast::ik::lanes::HWY_NAMESPACE {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kMaxIterations = 100;

constexpr float kNonmonotoneDamping = 0.04F;
constexpr float kLeastMonotoneDamping = 0.02F;
// The share of a rejected step that is tried next.
constexpr float kBacktrack = 0.3F;

// A step stalls if it leaves more than this share of the attempt's best cost. A non-monotone
// attempt ends after so many stalls in all, and a monotone one after so many in a row.
constexpr float kNonmonotoneStallRatio = 0.9F;
constexpr float kNonmonotoneStalls = 2;
constexpr float kMonotoneStalls = 4;

// Of the squared distance from the seed, against the tip's from the target.
constexpr float kSeedWeight = 0.3F;

HWY_INLINE unsigned lane_bits(Mask mask) {
  std::array<std::uint8_t, 8> bytes = {};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

HWY_INLINE void adapt_damping(Mask fresh, Mask monotone, Mask rejected, Lanes& lanes) {
  const Vec factor = load(lanes.damping_factor);
  const Vec adapted = hn::IfThenElse(rejected, factor * all(4),
                                     hn::Max(factor * all(0.6F), all(kLeastMonotoneDamping)));
  store(hn::IfThenElse(monotone, hn::IfThenElse(fresh, all(lanes.first_monotone_damping), adapted),
                       all(kNonmonotoneDamping)),
        lanes.damping_factor);
}

// Keeps the pose just evaluated if it is the best, or backs off from it if it is rejected.
HWY_INLINE void keep_or_retreat(Mask fresh, Mask better, Mask rejected, Lanes& lanes) {
  const Mask released = hn::Or(fresh, rejected);
  if (!any(released)) {
    for (NumberLanes& number : lanes.numbers) {
      const Vec value = load(number.value);
      store(hn::IfThenElse(better, value, load(number.best)), number.best);
      store(value, number.before);
    }
    return;
  }
  for (NumberLanes& number : lanes.numbers) {
    const Vec tried = load(number.value);
    const Vec best = hn::IfThenElse(better, tried, load(number.best));
    const Vec value =
        hn::IfThenElse(rejected, hn::MulAdd(tried - best, all(kBacktrack), best), tried);
    store(best, number.best);
    store(value, number.before);
    store(value, number.value);
    store_mask(hn::Or(released, load_mask(number.free)), number.free);
  }
}

// Acts on an evaluation. Returns the lanes whose attempt is over, and takes from `reached` those
// that are still on their way to the posture, or have lost it.
HWY_INLINE Mask judge(Mask& reached, Lanes& lanes) {
  const Vec iterations = load(lanes.evaluations);
  const Mask fresh = hn::Eq(iterations, all(0));
  const Mask monotone = lanes_with(Attempt::kMonotone, lanes);
  const Vec pull_share = hn::IfThenElse(fresh, all(1), load(lanes.pull_share));
  const Mask pulling = hn::And(lanes_with(Attempt::kPosture, lanes), hn::Gt(pull_share, all(0)));
  reached = hn::AndNot(pulling, reached);

  const Vec cost = load(lanes.cost);
  const Vec best_cost =
      hn::IfThenElse(hn::Or(fresh, pulling), all(kInfinity), load(lanes.best_cost));
  const Mask better = hn::Or(hn::Or(fresh, reached), hn::Lt(cost, best_cost));
  const Mask rejected = hn::AndNot(better, monotone);
  const Mask gained =
      hn::Lt(cost, best_cost * hn::IfThenElse(monotone, all(lanes.monotone_stall_ratio),
                                              all(kNonmonotoneStallRatio)));
  const Vec stalls =
      hn::IfThenZeroElse(hn::Or(fresh, hn::And(monotone, gained)), load(lanes.stalls)) +
      hn::IfThenZeroElse(gained, all(1));

  keep_or_retreat(fresh, better, rejected, lanes);
  adapt_damping(fresh, monotone, rejected, lanes);
  store(pull_share, lanes.pull_share);
  store(hn::IfThenElse(better, cost, best_cost), lanes.best_cost);
  store(stalls, lanes.stalls);
  store(iterations + all(1), lanes.evaluations);
  store_mask(hn::Not(rejected), lanes.stepping);
  const Mask is_lost = hn::Lt(pull_share, all(0));
  reached = hn::AndNot(is_lost, reached);
  const Vec patience = hn::IfThenElse(monotone, all(kMonotoneStalls), all(kNonmonotoneStalls));
  return hn::Or(hn::Or(reached, is_lost),
                hn::Or(hn::Ge(stalls, patience), hn::Ge(iterations, all(kMaxIterations))));
}

Progress advance(const Program& program, int max_rounds, Lanes& lanes) {
  const Mask busy = hn::Not(lanes_with(Attempt::kNone, lanes));
  Progress progress;
  while (progress.ended == 0 && progress.rounds < max_rounds) {
    const Mask under_way = hn::And(busy, hn::Gt(load(lanes.evaluations), all(0)));
    take_step(program, hn::And(under_way, load_mask(lanes.stepping)), lanes);
    progress.steps += any(under_way) ? 1 : 0;
    ++progress.rounds;
    Mask reached = hn::And(evaluate(program, lanes), busy);
    progress.ended = lane_bits(hn::And(judge(reached, lanes), busy));
    progress.reached = lane_bits(reached);
  }
  return progress;
}

TipPoses locate(const Program& program, Lanes& lanes) {
  place_links(program, lanes);
  const Effector& effector = program.effectors.front();
  const Frame link = load_frame(lanes.links[effector.link]);
  TipPoses poses;
  if (effector.has_position) store3(point_in_space(link, effector.point), poses.data());
  const Quat rotation = to_quaternion(times(link.axes, all9(effector.basis)));
  store3(rotation.xyz, &poses[3]);
  store(rotation.w, poses[6]);
  return poses;
}

Nearest find_nearest(const Program& program, std::span<const TipPoses> blocks,
                     const FloatPack* values, const TipPose& target, std::span<const float> seed) {
  Nearest nearest;
  for (int first = 0; first < simd::kMaxLanes; first += kLanes) {
    const auto part = [&](const FloatPack& pack)
                          HWY_ATTR { return hn::Load(Tag(), &pack.lane[first]); };
    Vec least = all(kInfinity);
    Vec best = all(0);
    Vec index = all(0);
    const FloatPack* value = values;
    for (const TipPoses& block : blocks) {
      Vec distance = all(0);
      for (std::size_t i = 0; i < seed.size(); ++i) {
        Vec gap = hn::Abs(part(*value++) - all(seed[i]));
        const float period = program.numbers[i].period;
        if (period > 0) gap = hn::Min(gap, hn::Abs(all(period) - gap));
        distance = hn::MulAdd(gap, gap, distance);
      }
      distance *= all(kSeedWeight);
      Vec overlap = all(0);
#pragma GCC unroll 7
      for (int k = 0; k < 7; ++k) {
        const Vec gap = part(block[k]) - all(target[k]);
        if (k < 3) distance = hn::MulAdd(gap, gap, distance);
        if (k >= 3) overlap = hn::MulAdd(part(block[k]), all(target[k]), overlap);
      }
      // The square of the angle between two rotations is near 8 (1 - |q . r|).
      distance = hn::NegMulAdd(hn::Abs(overlap), all(8), distance);
      best = hn::IfThenElse(hn::Lt(distance, least), index, best);
      least = hn::Min(distance, least);
      index += all(1);
    }
    hn::Store(best, Tag(), &nearest.block.lane[first]);
    hn::Store(least, Tag(), &nearest.distance.lane[first]);
  }
  return nearest;
}

}  // namespace

Kernel lane_kernel() { return {kLanes, advance, locate, find_nearest}; }

}  // namespace rigcast::ik::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::ik::lanes {

HWY_EXPORT(lane_kernel);

Kernel choose_kernel() { return HWY_DYNAMIC_DISPATCH(lane_kernel)(); }

}  // namespace rigcast::ik::lanes
#endif
