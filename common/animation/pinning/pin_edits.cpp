#include "common/animation/pinning/pin_edits.h"

#include <algorithm>

#include <utility>
#include "common/animation/keys.h"
#include "common/animation/pinning/solve_pins.h"
#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/kinematics/clip_fit.h"

namespace rigcast {
namespace {

// Of the rig's size, and in radians.
constexpr double kSameTarget = 1e-3;

bool is_named(const Motion& motion, const std::string& name) {
  return std::ranges::count(motion.pins, name, &ClipPin::name) > 0;
}

bool have_one_target(const Skeleton& skeleton, const ClipPin& a, const ClipPin& b) {
  return a.node == b.node && a.reference == b.reference && a.point_in_node == b.point_in_node &&
         a.position.has_value() == b.position.has_value() &&
         a.rotation.has_value() == b.rotation.has_value() &&
         (!a.position || (*a.position - *b.position).norm() < kSameTarget * skeleton.size) &&
         (!a.rotation || a.rotation->angularDistance(*b.rotation) < kSameTarget);
}

// The keys on either side of a time. Where there is none, that end is unbounded.
Range neighbours_s(std::span<const double> keys_s, double time_s) {
  const auto earlier_end = std::ranges::lower_bound(keys_s, time_s - kSameKeyS);
  const auto later = std::ranges::upper_bound(keys_s, time_s + kSameKeyS);
  return {earlier_end == keys_s.begin() ? -kUnbounded : earlier_end[-1],
          later == keys_s.end() ? kUnbounded : *later};
}

bool holds_at(const ClipPin& pin, double time_s) {
  return time_s >= pin.span_s.lower - kSameKeyS && time_s <= pin.span_s.upper + kSameKeyS;
}

// It lets go before the key at `time_s`, so as to leave that as it was posed.
void cut_back(Motion& motion, ClipPin pin, double time_s, const Range& around_s) {
  remove_pin(motion, pin.name);
  if (holds_at(pin, around_s.lower)) {
    ClipPin before = pin;
    before.span_s.upper = std::max(around_s.lower, pin.span_s.lower);
    before.ease_out_s = std::min(pin.ease_out_s, time_s - around_s.lower);
    set_pin(motion, std::move(before));
    pin.name.clear();
  }
  if (!holds_at(pin, around_s.upper)) return;
  pin.span_s.lower = std::min(around_s.upper, pin.span_s.upper);
  pin.ease_in_s = std::min(pin.ease_in_s, around_s.upper - time_s);
  set_pin(motion, std::move(pin));
}

// No ease may reach a key that was posed without its pin.
void keep_ease_off_keys(ClipPin& pin, std::span<const double> keys_s) {
  pin.ease_in_s =
      std::min(pin.ease_in_s, pin.span_s.lower - neighbours_s(keys_s, pin.span_s.lower).lower);
  pin.ease_out_s =
      std::min(pin.ease_out_s, neighbours_s(keys_s, pin.span_s.upper).upper - pin.span_s.upper);
}

// A span for each run of keys that are all among `held_s`.
std::vector<Range> runs_of(std::span<const double> keys_s, std::span<const double> held_s) {
  std::vector<Range> runs_s;
  bool is_in_run = false;
  for (const double key_s : keys_s) {
    const bool was_in_run = std::exchange(is_in_run, key_near(held_s, key_s).has_value());
    if (is_in_run && !was_in_run) runs_s.push_back({key_s, key_s});
    if (is_in_run) runs_s.back().upper = key_s;
  }
  return runs_s;
}

}  // namespace

void set_pin(Motion& motion, ClipPin pin) {
  if (pin.name.empty()) {
    pin.name = pin.node;
    for (int count = 2; is_named(motion, pin.name); ++count)
      pin.name = fmt::format("{} {}", pin.node, count);
  }
  const auto old = std::ranges::find(motion.pins, pin.name, &ClipPin::name);
  (old == motion.pins.end() ? motion.pins.emplace_back() : *old) = std::move(pin);
}

void remove_pin(Motion& motion, const std::string& name) {
  NameIndex names("pin");
  for (int index = 0; index < std::ssize(motion.pins); ++index)
    names.add(motion.pins[index].name, index);
  motion.pins.erase(motion.pins.begin() + names.at(name));
}

void hold_pins_at_key(Motion& motion, const Skeleton& skeleton, const Pose& pose, double time_s,
                      std::span<const ClipPin> held) {
  const std::vector<double> keys_s = key_times_s(motion, {});
  const Range around_s = neighbours_s(keys_s, time_s);
  const auto is_met = [&](const ClipPin& pin) {
    return have_one_target(skeleton, pin, pin_as_posed(skeleton, pose, pin));
  };
  for (const ClipPin& pin : std::vector(motion.pins)) {
    if (holds_at(pin, time_s) && !is_met(pin)) cut_back(motion, pin, time_s, around_s);
  }
  for (ClipPin pin : held) {
    if (!is_met(pin)) continue;
    pin.name.clear();
    pin.span_s = {time_s, time_s};
    for (const ClipPin& other : std::vector(motion.pins)) {
      const bool adjoins = holds_at(other, time_s) || holds_at(other, around_s.lower) ||
                           holds_at(other, around_s.upper);
      if (!adjoins || !have_one_target(skeleton, pin, other)) continue;
      const Range joined_s{std::min(pin.span_s.lower, other.span_s.lower),
                           std::max(pin.span_s.upper, other.span_s.upper)};
      remove_pin(motion, other.name);
      if (pin.name.empty()) pin = other;
      pin.span_s = joined_s;
    }
    set_pin(motion, std::move(pin));
  }
  for (ClipPin& pin : motion.pins) keep_ease_off_keys(pin, keys_s);
}

void retime_with_pins(Motion& motion, std::span<const double> times_s, double shift_s,
                      const std::function<void()>& change) {
  if (motion.pins.empty()) return change();
  const std::vector<double> old_keys_s = key_times_s(motion, {});
  const std::vector<ClipPin> old_pins = motion.pins;
  change();
  const std::vector<double> keys_s = key_times_s(motion, {});
  for (ClipPin pin : old_pins) {
    if (!key_near(old_keys_s, pin.span_s.lower) || !key_near(old_keys_s, pin.span_s.upper))
      continue;
    std::vector<double> held_s;
    for (const double key_s : old_keys_s) {
      if (holds_at(pin, key_s))
        held_s.push_back(key_near(times_s, key_s) ? key_s + shift_s : key_s);
    }
    std::ranges::sort(held_s);
    const std::vector<Range> runs_s = runs_of(keys_s, held_s);
    if (runs_s.empty()) remove_pin(motion, pin.name);
    for (const Range& run_s : runs_s) {
      ClipPin part = pin;
      part.span_s = run_s;
      keep_ease_off_keys(part, keys_s);
      set_pin(motion, std::move(part));
      pin.name.clear();
    }
  }
}

void carry_pins_to_keys(Motion& motion, const Skeleton& skeleton, std::span<const double> times_s) {
  // More at once are a capture, which no one has pinned key by key.
  constexpr std::size_t kMostKeys = 100;
  if (times_s.size() > kMostKeys) return;
  std::vector<ClipPin> held;
  std::vector<ClipPin> spared;
  for (const ClipPin& pin : motion.pins) {
    const auto is_met_at = [&](double time_s) {
      return have_one_target(skeleton, pin,
                             pin_as_posed(skeleton, keyed_pose(skeleton, motion, time_s), pin));
    };
    (is_met_at(pin.span_s.lower) || is_met_at(pin.span_s.upper) ? held : spared).push_back(pin);
  }
  if (held.empty()) return;
  motion.pins = held;
  for (const double time_s : times_s)
    hold_pins_at_key(motion, skeleton, keyed_pose(skeleton, motion, time_s), time_s, held);
  for (ClipPin& pin : spared) {
    if (is_named(motion, pin.name)) pin.name.clear();
    set_pin(motion, std::move(pin));
  }
}

Pose keyed_pose(const Skeleton& skeleton, const Motion& motion, double time_s) {
  Pose pose = skeleton.rest_pose;
  for (const Track& track : motion.tracks) {
    if (!fits(skeleton, "", track)) continue;
    const SkeletonJoint& joint = skeleton.joints[skeleton.joint_index.at(track.joint)];
    const Slice slice = channel_slice(joint, track.channel);
    sample_track(track, time_s, std::span(pose).subspan(joint.offset + slice.offset, slice.width));
  }
  return pose;
}

}  // namespace rigcast
