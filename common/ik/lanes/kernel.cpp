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
namespace rigcast::arm::HWY_NAMESPACE {
namespace {

constexpr double kNonmonotoneDamping = 0.04;
// A non-monotone attempt ends after this many steps that leave more than this share of its best
// cost.
constexpr double kMaxStalls = 2;
constexpr double kStallRatio = 0.9;

// Damping k |e|^2 keeps a step below 1 / (2 sqrt(k)) radians, so a monotone attempt starts gently.
constexpr double kFirstMonotoneDamping = 0.1;
constexpr double kLeastMonotoneDamping = 0.02;
// It has converged when a step changes the cost by less than this share.
constexpr double kConverged = 1e-9;
// The share of a rejected step that is tried next.
constexpr double kBacktrack = 0.3;

HWY_INLINE unsigned lane_bits(Mask mask) {
  std::array<std::uint8_t, 8> bytes = {};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

HWY_INLINE void adapt_damping(Mask fresh, Mask monotone, Mask rejected, Lanes& lanes) {
  const Vec factor = load(lanes.damping_factor);
  const Vec adapted = hn::IfThenElse(rejected, factor * all(4),
                                     hn::Max(factor * all(0.6), all(kLeastMonotoneDamping)));
  store(hn::IfThenElse(monotone, hn::IfThenElse(fresh, all(kFirstMonotoneDamping), adapted),
                       all(kNonmonotoneDamping)),
        lanes.damping_factor);
}

// Keeps the pose just evaluated if it is the best, or backs off from it if it is rejected.
HWY_INLINE void keep_or_retreat(Mask fresh, Mask better, Mask rejected, Lanes& lanes) {
  const Mask unlock = hn::Or(fresh, rejected);
  for (VariableLanes& variable : lanes.variables) {
    const Vec value = load(variable.value);
    const Vec best = hn::IfThenElse(better, value, load(variable.best));
    store(best, variable.best);
    store(value, variable.before);
    store(hn::IfThenElse(rejected, hn::MulAdd(value - best, all(kBacktrack), best), value),
          variable.value);
    store(hn::IfThenZeroElse(unlock, load(variable.locked)), variable.locked);
  }
}

// Acts on an evaluation. Returns the lanes whose attempt is over.
HWY_INLINE Mask judge(const Criteria& criteria, Mask reached, Lanes& lanes) {
  const Vec iterations = load(lanes.evaluations);
  const Mask fresh = hn::Eq(iterations, all(0));
  const Mask monotone = load_flag(lanes.monotone);
  const Vec cost = load(lanes.cost);
  const Vec best_cost =
      hn::IfThenElse(fresh, all(std::numeric_limits<double>::infinity()), load(lanes.best_cost));

  const Mask better = hn::Or(hn::Or(fresh, reached), hn::Lt(cost, best_cost * all(1 - kConverged)));
  const Mask rejected = hn::AndNot(better, monotone);
  const Mask converged = hn::And(rejected, hn::Le(cost, best_cost * all(1 + kConverged)));
  const Mask stalled = hn::Not(hn::Or(monotone, hn::Lt(cost, best_cost * all(kStallRatio))));
  const Vec stalls =
      hn::IfThenZeroElse(fresh, load(lanes.stalls)) + hn::IfThenElseZero(stalled, all(1));

  keep_or_retreat(fresh, better, rejected, lanes);
  adapt_damping(fresh, monotone, rejected, lanes);
  store(hn::IfThenElse(better, cost, best_cost), lanes.best_cost);
  store(stalls, lanes.stalls);
  store(iterations + all(1), lanes.evaluations);
  store_flag(hn::Not(rejected), lanes.stepping);
  const Mask spent =
      hn::Or(hn::Ge(stalls, all(kMaxStalls)), hn::Ge(iterations, all(criteria.max_iterations)));
  return hn::Or(hn::Or(reached, converged), spent);
}

Progress advance(const Chain& chain, const Criteria& criteria, int max_rounds, Lanes& lanes) {
  const Mask busy = load_flag(lanes.busy);
  Progress progress;
  while (progress.ended == 0 && progress.rounds < max_rounds) {
    const Mask under_way = hn::And(busy, load_flag(lanes.evaluations));
    take_step(chain, hn::And(under_way, load_flag(lanes.stepping)), lanes);
    const Mask reached = hn::And(evaluate(chain, criteria, lanes), busy);
    progress.ended = lane_bits(hn::And(judge(criteria, reached, lanes), busy));
    progress.reached = lane_bits(reached);
    progress.steps += any(under_way) ? 1 : 0;
    ++progress.rounds;
  }
  return progress;
}

HWY_INLINE std::array<Vec, 7> weighted_pose(const Chain& chain, const Frames& frame) {
  Mat3 columns;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) columns[k] = {frame[0][k], frame[1][k], frame[2][k]};
  const Quat q = to_quaternion(columns);
  const Vec3 p = scaled({frame[0][3], frame[1][3], frame[2][3]}, all(chain.position_weight));
  return {p[0], p[1], p[2], q.xyz[0], q.xyz[1], q.xyz[2], q.w};
}

TipPoses locate(const Chain& chain, Lanes& lanes) {
  const std::array<Vec, 7> pose = weighted_pose(chain, walk_chain(chain, lanes.variables.data()));
  TipPoses poses;
  for (int k = 0; k < 7; ++k) store(pose[k], poses[k]);
  return poses;
}

NearestPoses find_nearest(const Chain& chain, std::span<const TipPoses> blocks, const Lanes& lanes,
                          int lane) {
  Frames frame;
#pragma GCC unroll 12
  for (int k = 0; k < 12; ++k) frame[k / 4][k % 4] = all(lanes.target[k / 4][k % 4].lane[lane]);
  const std::array<Vec, 7> target = weighted_pose(chain, frame);

  NearestPoses nearest;
  for (int first = 0; first < simd::kMaxLanes; first += kLanes) {
    Vec least = all(std::numeric_limits<double>::infinity());
    Vec best = all(0);
    Vec index = all(0);
    for (const TipPoses& block : blocks) {
      Vec distance = all(0);
      Vec overlap = all(0);
#pragma GCC unroll 7
      for (int k = 0; k < 7; ++k) {
        const Vec entry = hn::Load(Tag(), &block[k].lane[first]);
        if (k < 3) distance = hn::MulAdd(entry - target[k], entry - target[k], distance);
        if (k >= 3) overlap = hn::MulAdd(entry, target[k], overlap);
      }
      // The square of the angle between two rotations is near 8 (1 - |q . r|).
      distance = hn::NegMulAdd(hn::Abs(overlap), all(8 * chain.rotation_weight), distance);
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

Kernel arm_kernel() { return {kLanes, advance, locate, find_nearest}; }

}  // namespace rigcast::arm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigcast::arm {

HWY_EXPORT(arm_kernel);

Kernel choose_kernel() { return HWY_DYNAMIC_DISPATCH(arm_kernel)(); }

}  // namespace rigcast::arm
#endif
