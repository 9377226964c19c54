#include "common/animation/take.h"

#include <algorithm>
#include <map>

namespace rigcast {
namespace {

// Repeats the last key at a later time.
void hold_until(Track& track, double time_s, std::size_t width) {
  if (track.times_s.back() >= time_s) return;
  track.times_s.push_back(time_s);
  for (std::size_t i = 0; i < width; ++i) {
    track.values.push_back(track.values[track.values.size() - width]);
  }
}

}  // namespace

Take::Take(const Skeleton& skeleton, JointNames joints) : joints_(std::move(joints)) {
  require_keyable(skeleton, joints_);
  follow(skeleton);
}

void Take::follow(const Skeleton& skeleton) {
  std::map<std::tuple<std::string, Channel, int>, Track> earlier;
  for (Strand& strand : strands_) {
    std::tuple key{strand.track.joint, strand.track.channel, strand.slice.width};
    earlier.emplace(std::move(key), std::move(strand.track));
  }
  strands_.clear();
  for_each_channel(
      skeleton, joints_, [&](const SkeletonJoint& joint, Channel channel, Slice slice) {
        auto kept = earlier.extract({joint.name, channel, slice.width});
        const auto rest = std::span(skeleton.rest_pose).subspan(slice.offset, slice.width);
        strands_.push_back(
            {kept ? std::move(kept.mapped()) : Track{.joint = joint.name, .channel = channel},
             slice, std::vector(rest.begin(), rest.end())});
      });
}

void Take::add(double time_s, std::span<const double> pose) {
  if (full()) return;
  if (numbers_ == 0) last_time_s_ = time_before_last_s_ = time_s;
  if (time_s > last_time_s_) time_before_last_s_ = std::exchange(last_time_s_, time_s);

  for (Strand& strand : strands_) {
    Track& track = strand.track;
    const std::span<const double> values = pose.subspan(strand.slice.offset, strand.slice.width);
    const std::size_t numbers_before = track.times_s.size() + track.values.size();
    if (track.times_s.empty()) {
      track.times_s = {last_time_s_};
      track.values.resize(values.size());
    } else if (std::ranges::equal(values, std::span(track.values).last(values.size()))) {
      continue;
    }
    // Without the first of these keys, it would creep all through the time that it stood still.
    hold_until(track, time_before_last_s_, values.size());
    hold_until(track, last_time_s_, values.size());
    std::ranges::copy(values, track.values.end() - std::ssize(values));
    numbers_ += track.times_s.size() + track.values.size() - numbers_before;
  }
}

Motion Take::motion() const {
  Motion motion;
  for (const Strand& strand : strands_) {
    if (strand.track.times_s.empty() || (joints_.empty() && strand.track.values == strand.rest)) {
      continue;
    }
    hold_until(motion.tracks.emplace_back(strand.track), last_time_s_, strand.slice.width);
  }
  return motion;
}

}  // namespace rigcast
