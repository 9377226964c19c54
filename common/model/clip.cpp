#include "model/clip.h"

#include <algorithm>
#include <set>

#include "model/error.h"
#include "model/limits.h"
#include "model/validate.h"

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

}  // namespace

Range time_span_s(const Motion& motion) {
  if (motion.tracks.empty()) return {0, 0};
  Range span{kUnbounded, -kUnbounded};
  for (const Track& track : motion.tracks) {
    span.lower = std::min(span.lower, track.times_s.front());
    span.upper = std::max(span.upper, track.times_s.back());
  }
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
}

}  // namespace rigcast
