#include "animation/keys.h"

#include <algorithm>
#include <map>

#include "animation/sampling.h"
#include "model/error.h"

namespace rigcast {
namespace {

// The tangents are empty unless its track is cubic.
struct Key {
  std::vector<double> values;
  std::vector<double> in_tangents;
  std::vector<double> out_tangents;
};

// A run of a track's keys, the last not included.
struct KeyRun {
  std::ptrdiff_t begin = 0;
  std::ptrdiff_t end = 0;
};

bool is_chosen(const Track& track, const JointNames& joints) {
  return joints.empty() || joints.contains(track.joint);
}

std::ptrdiff_t width_of(const Track& track) {
  return std::ssize(track.values) / std::ssize(track.times_s);
}

KeyRun keys_within(const Track& track, const Range& times_s) {
  return {std::ranges::lower_bound(track.times_s, times_s.lower) - track.times_s.begin(),
          std::ranges::upper_bound(track.times_s, times_s.upper) - track.times_s.begin()};
}

KeyRun keys_near(const Track& track, const Range& times_s) {
  return keys_within(track, {times_s.lower - kSameKeyS, times_s.upper + kSameKeyS});
}

Key key_at(const Track& track, std::ptrdiff_t index) {
  const auto part = [&, width = width_of(track)](const std::vector<double>& all) {
    if (all.empty()) return all;
    return std::vector(all.begin() + index * width, all.begin() + (index + 1) * width);
  };
  return {part(track.values), part(track.in_tangents), part(track.out_tangents)};
}

void erase_keys(Track& track, const KeyRun& run) {
  if (run.begin == run.end) return;
  const std::ptrdiff_t width = width_of(track);
  for (std::vector<double>* all : {&track.values, &track.in_tangents, &track.out_tangents}) {
    if (!all->empty()) all->erase(all->begin() + run.begin * width, all->begin() + run.end * width);
  }
  track.times_s.erase(track.times_s.begin() + run.begin, track.times_s.begin() + run.end);
}

// A cubic through quaternions is taken number by number, so it needs neighbours of one sign.
void face_neighbour(const Track& track, std::ptrdiff_t index, Key& key) {
  if (track.channel != Channel::kRotation || track.times_s.empty()) return;
  const double* neighbour = &track.values[4 * std::max<std::ptrdiff_t>(index - 1, 0)];
  if (Eigen::Vector4d::Map(neighbour).dot(Eigen::Vector4d::Map(key.values.data())) >= 0) return;
  for (std::vector<double>* numbers : {&key.values, &key.in_tangents, &key.out_tangents}) {
    for (double& number : *numbers) number = -number;
  }
}

void replace_keys(Track& track, const KeyRun& run, double time_s, const Key& key) {
  erase_keys(track, run);
  const auto insert = [&](std::vector<double>& all, const std::vector<double>& numbers) {
    if (numbers.empty()) return;
    all.insert(all.begin() + run.begin * std::ssize(numbers), numbers.begin(), numbers.end());
  };
  insert(track.times_s, {time_s});
  insert(track.values, key.values);
  insert(track.in_tangents, key.in_tangents);
  insert(track.out_tangents, key.out_tangents);
}

void put_key(Track& track, double time_s, Key key) {
  const KeyRun run = keys_near(track, {time_s, time_s});
  face_neighbour(track, run.begin, key);
  replace_keys(track, run, time_s, key);
}

// A key that leaves the curve of a linear, step or cubic track as it is.
Key key_on_curve(const Track& track, double time_s) {
  const std::ptrdiff_t width = width_of(track);
  Key key{.values = std::vector<double>(width)};
  sample_track(track, time_s, key.values);
  if (track.interpolation != Interpolation::kCubic) return key;

  key.in_tangents.resize(width);
  const std::ptrdiff_t next = keys_within(track, {time_s, time_s}).end;
  if (next > 0 && next < std::ssize(track.times_s)) {
    const Key from = key_at(track, next - 1);
    const Key to = key_at(track, next);
    const double span_s = track.times_s[next] - track.times_s[next - 1];
    const double t_s = time_s - track.times_s[next - 1];
    // The segment as a polynomial in time. Quaternions are left as it gives them, not normalised.
    for (std::ptrdiff_t i = 0; i < width; ++i) {
      const double mean_slope = (to.values[i] - from.values[i]) / span_s;
      const double c1 = from.out_tangents[i];
      const double c2 = (3 * mean_slope - 2 * c1 - to.in_tangents[i]) / span_s;
      const double c3 = (c1 + to.in_tangents[i] - 2 * mean_slope) / (span_s * span_s);
      key.values[i] = from.values[i] + t_s * (c1 + t_s * (c2 + t_s * c3));
      key.in_tangents[i] = c1 + t_s * (2 * c2 + t_s * 3 * c3);
    }
  }
  key.out_tangents = key.in_tangents;
  return key;
}

void set_interpolation(Track& track, Interpolation interpolation) {
  track.interpolation = interpolation;
  track.in_tangents.clear();
  track.out_tangents.clear();
}

void trim_track(Track& track, const Range& kept_s) {
  const bool cut_start = track.times_s.front() < kept_s.lower;
  const bool cut_end = track.times_s.back() > kept_s.upper;
  if (!cut_start && !cut_end) return;

  // A smooth track would come to rest at the cuts.
  track = with_explicit_tangents(std::move(track));
  const auto cut_at = [&](double time_s) {
    const KeyRun there = keys_within(track, {time_s, time_s});
    if (there.begin == there.end) replace_keys(track, there, time_s, key_on_curve(track, time_s));
  };
  if (cut_start) cut_at(kept_s.lower);
  if (cut_end) cut_at(kept_s.upper);
  const KeyRun kept = keys_within(track, kept_s);
  erase_keys(track, {kept.end, std::ssize(track.times_s)});
  erase_keys(track, {0, kept.begin});
}

}  // namespace

void require_keyable(const Skeleton& skeleton, const JointNames& joints) {
  for (const std::string& name : joints) {
    if (skeleton.joints[skeleton.joint_index.at(name)].width == 0) {
      refuse("joint '{}' is fixed or a mimic, so it has no values to key", name);
    }
  }
}

Motion motion_of(const SkeletonClip& clip) {
  const std::string prefix = clip.name.substr(0, clip.name.size() - clip.source->name.size());
  Motion motion = *clip.source->motion.data;
  for (Track& track : motion.tracks) track.joint.insert(0, prefix);
  return motion;
}

void set_keys(Motion& motion, const Skeleton& skeleton, std::span<const double> pose, double time_s,
              const JointNames& joints, std::optional<Interpolation> interpolation) {
  require_keyable(skeleton, joints);
  if (pose.empty()) refuse("the rig has no joints to key");
  if (interpolation == Interpolation::kCubic) {
    refuse("keys from a pose are step, linear or smooth; cubic ones need tangents");
  }
  std::map<std::pair<std::string, Channel>, std::size_t> places;
  for (const Track& track : motion.tracks)
    places.try_emplace({track.joint, track.channel}, places.size());

  for_each_channel(skeleton, joints, [&](const SkeletonJoint& joint, Channel channel, Slice slice) {
    const auto [place, is_new] = places.try_emplace({joint.name, channel}, motion.tracks.size());
    if (is_new) motion.tracks.push_back({.joint = joint.name, .channel = channel});
    Track& track = motion.tracks[place->second];
    if (interpolation) set_interpolation(track, *interpolation);

    Key key = track.interpolation == Interpolation::kCubic ? key_on_curve(track, time_s) : Key{};
    key.values.assign(pose.begin() + slice.offset, pose.begin() + slice.offset + slice.width);
    put_key(track, time_s, std::move(key));
  });
}

void move_keys(Motion& motion, double time_s, double new_time_s, const JointNames& joints) {
  bool found = false;
  for (Track& track : motion.tracks) {
    const KeyRun run = keys_near(track, {time_s, time_s});
    if (!is_chosen(track, joints) || run.begin == run.end) continue;
    Key key = key_at(track, run.begin);
    erase_keys(track, run);
    put_key(track, new_time_s, std::move(key));
    found = true;
  }
  if (!found) fail(ErrorCode::kNotFound, "there is no key at {} s", time_s);
}

void delete_keys(Motion& motion, const Range& times_s, const JointNames& joints) {
  if (times_s.lower > times_s.upper) {
    refuse("the end, {} s, is before the start, {} s", times_s.upper, times_s.lower);
  }
  bool found = false;
  for (Track& track : motion.tracks) {
    if (!is_chosen(track, joints)) continue;
    const KeyRun run = keys_near(track, times_s);
    found = found || run.begin < run.end;
    erase_keys(track, run);
  }
  std::erase_if(motion.tracks, [](const Track& track) { return track.times_s.empty(); });
  if (found) return;
  if (times_s.lower == times_s.upper)
    fail(ErrorCode::kNotFound, "there is no key at {} s", times_s.lower);
  fail(ErrorCode::kNotFound, "there is no key from {} s to {} s", times_s.lower, times_s.upper);
}

void trim(Motion& motion, const Range& kept_s, double shift_s) {
  const Range span_s = time_span_s(motion);
  if (kept_s.lower > kept_s.upper || kept_s.lower > span_s.upper || kept_s.upper < span_s.lower) {
    refuse("nothing lies from {} s to {} s; the keys run from {} s to {} s", kept_s.lower,
           kept_s.upper, span_s.lower, span_s.upper);
  }
  for (Track& track : motion.tracks) {
    trim_track(track, kept_s);
    for (double& time_s : track.times_s) time_s += shift_s;
  }
}

std::vector<double> key_times_s(const Motion& motion, const JointNames& joints) {
  std::vector<double> times_s;
  const std::vector<double>* previous = nullptr;
  for (const Track& track : motion.tracks) {
    // A capture's tracks all have the same times, which need not be sorted once for each.
    if (!is_chosen(track, joints) || (previous != nullptr && *previous == track.times_s)) continue;
    times_s.insert(times_s.end(), track.times_s.begin(), track.times_s.end());
    previous = &track.times_s;
  }
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  return times_s;
}

}  // namespace rigcast
