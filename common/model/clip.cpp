#include "common/model/clip.h"

#include <algorithm>
#include <set>

#include <array>
#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/validate.h"

namespace rigcast {
namespace {

void check_times(const std::vector<double>& times_s) {
  if (times_s.empty()) refuse("it has no keys");
  require_finite(times_s, "a key's time");
  const auto late = std::ranges::adjacent_find(times_s, std::greater_equal<>());
  if (late != times_s.end()) {
    refuse("keys are out of order: {} s comes after {} s", *(late + 1), *late);
  }
}

void check_rotation_keys(const Track& track) {
  if (track.values.size() != 4 * track.times_s.size()) refuse("a rotation key takes 4 numbers");
  for (std::size_t key = 0; key < track.times_s.size(); ++key) {
    if (Eigen::Vector4d::Map(&track.values[4 * key]).squaredNorm() == 0) {
      refuse("the key at {} s is a zero quaternion", track.times_s[key]);
    }
  }
}

void check_track(const Track& track) {
  check_times(track.times_s);
  if (track.values.empty() || track.values.size() % track.times_s.size() != 0) {
    refuse("{} values do not divide among {} times", track.values.size(), track.times_s.size());
  }
  const bool cubic = track.interpolation == Interpolation::kCubic;
  const std::size_t tangents = cubic ? track.values.size() : 0;
  if (track.in_tangents.size() != tangents || track.out_tangents.size() != tangents) {
    refuse("cubic tracks need an in and an out tangent for each value, and others take none");
  }
  require_finite(track.values, "a key's value");
  require_finite(track.in_tangents, "a tangent");
  require_finite(track.out_tangents, "a tangent");
  if (track.channel == Channel::kRotation) check_rotation_keys(track);
}

void check_pin(const ClipPin& pin) {
  require_name(pin.node, "pin's node");
  if (!pin.position && !pin.rotation) refuse("it needs a position, a rotation or both");
  require_finite(std::array{pin.span_s.lower, pin.span_s.upper, pin.ease_in_s, pin.ease_out_s},
                 "a time");
  if (pin.span_s.lower > pin.span_s.upper)
    refuse("its end, {} s, is before its start, {} s", pin.span_s.upper, pin.span_s.lower);
  if (pin.ease_in_s < 0 || pin.ease_out_s < 0) refuse("an ease cannot last a negative time");
}

void check_pins(const Motion& motion) {
  if (motion.pins.size() > kMaxClipPins)
    refuse("the clip has {} pins; the limit is {}", motion.pins.size(), kMaxClipPins);
  std::set<std::string_view> names;
  std::set<std::string_view> nodes;
  for (const ClipPin& pin : motion.pins) {
    require_name(pin.name, "pin");
    if (!names.insert(pin.name).second) refuse("two pins are named '{}'", pin.name);
    in_context("pin", pin.name, [&] { check_pin(pin); });
    nodes.insert(pin.node);
  }
  if (nodes.size() > kMaxPinnedNodes)
    refuse("the clip pins {} nodes; the limit is {}", nodes.size(), kMaxPinnedNodes);
  const Range span_s = time_span_s(motion);
  if (!motion.pins.empty() && span_s.upper - span_s.lower > kLongestPinnedClipS) {
    refuse("a clip that has pins may last {} s; trim it first", kLongestPinnedClipS);
  }
}

void check_shapes(const Motion& motion) {
  std::set<std::string_view> nodes;
  for (const ShapeTrack& shape : motion.shapes) {
    in_context("shapes of node", shape.keys.joint, [&] {
      check_track(shape.keys);
      if (shape.keys.channel != Channel::kValues) refuse("they take no channel");
      if (!nodes.insert(shape.keys.joint).second) refuse("they are given twice");
    });
  }
}

}  // namespace

std::size_t ShapeTrack::handle_width() const {
  std::size_t width = 0;
  for (const Handle& handle : handles) width += handle.width();
  return width;
}

void prefix_names(Motion& motion, const std::string& prefix) {
  for_each_track(motion, [&](Track& track) { track.joint.insert(0, prefix); });
  for (ClipPin& pin : motion.pins) {
    pin.node.insert(0, prefix);
    if (!pin.reference.empty()) pin.reference.insert(0, prefix);
  }
}

Range time_span_s(const Motion& motion) {
  if (motion.tracks.empty() && motion.shapes.empty()) return {0, 0};
  Range span{kUnbounded, -kUnbounded};
  for_each_track(motion, [&](const Track& track) {
    span.lower = std::min(span.lower, track.times_s.front());
    span.upper = std::max(span.upper, track.times_s.back());
  });
  return span;
}

void validate(const Motion& motion) {
  std::size_t keys = 0;
  std::set<std::pair<std::string_view, Channel>> driven;
  for (const Track& track : motion.tracks) {
    require_name(track.joint, "track's joint");
    in_context("track of joint", track.joint, [&] {
      check_track(track);
      if (!driven.emplace(track.joint, track.channel).second) {
        refuse("another track already drives its {}", to_string(track.channel));
      }
    });
    keys += track.times_s.size();
  }
  if (keys > kMaxClipKeys) refuse("the clip has {} keys; the limit is {}", keys, kMaxClipKeys);
  check_shapes(motion);
  check_pins(motion);
}

}  // namespace rigcast
