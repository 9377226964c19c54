#include "common/animation/keys.h"

#include <algorithm>
#include <map>

#include <array>
#include <cmath>
#include <variant>
#include "common/animation/sampling.h"
#include "common/base/error.h"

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

void require_posable(std::optional<Interpolation> interpolation) {
  if (interpolation == Interpolation::kCubic) {
    refuse("keys from a pose are step, linear or smooth; cubic ones need tangents");
  }
}

// A track like this one, with those of its keys that are among the times, or with the others.
Track some_keys(const Track& track, std::span<const double> times_s, bool among) {
  Track some{track.joint, track.channel, track.interpolation};
  for (std::ptrdiff_t index = 0; index < std::ssize(track.times_s); ++index) {
    const std::ptrdiff_t end = std::ssize(some.times_s);
    if (key_near(times_s, track.times_s[index]).has_value() == among)
      replace_keys(some, {end, end}, track.times_s[index], key_at(track, index));
  }
  return some;
}

void drop_empty_tracks(Motion& motion) {
  std::erase_if(motion.tracks, [](const Track& track) { return track.times_s.empty(); });
  std::erase_if(motion.shapes,
                [](const ShapeTrack& shapes) { return shapes.keys.times_s.empty(); });
}

void paste_into(Track& track, const Track& keys) {
  if (width_of(track) != width_of(keys))
    refuse("the keys for '{}' are not as wide as its own", track.joint);
  for (std::ptrdiff_t index = 0; index < std::ssize(keys.times_s); ++index) {
    Key key = key_at(keys, index);
    const std::size_t tangents =
        track.interpolation == Interpolation::kCubic ? key.values.size() : 0;
    key.in_tangents.resize(tangents);
    key.out_tangents.resize(tangents);
    put_key(track, keys.times_s[index], std::move(key));
  }
}

bool has_deformable_mesh(const Skeleton& skeleton, const std::string& name) {
  const int node = skeleton.node_index.find(name);
  return node >= 0 &&
         std::ranges::any_of(skeleton.nodes[node].source->shapes, [](const Shape& shape) {
           const auto* mesh = std::get_if<MeshShape>(&shape.geometry);
           return mesh != nullptr && mesh->asset.data && mesh->asset.data->deformable();
         });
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

std::optional<double> key_near(std::span<const double> times_s, double time_s, double reach_s) {
  auto at = std::ranges::lower_bound(times_s, time_s);
  if (at != times_s.begin() && (at == times_s.end() || time_s - at[-1] < *at - time_s)) --at;
  if (at == times_s.end() || std::abs(*at - time_s) > reach_s) return std::nullopt;
  return *at;
}

void require_keyable(const Skeleton& skeleton, const JointNames& joints) {
  for (const std::string& name : joints) {
    if (has_deformable_mesh(skeleton, name)) continue;
    if (skeleton.joints[skeleton.joint_index.at(name)].width == 0) {
      refuse("joint '{}' is fixed or a mimic, so it has no values to key", name);
    }
  }
}

Motion motion_of(const SkeletonClip& clip) {
  const std::string prefix = clip.name.substr(0, clip.name.size() - clip.source->name.size());
  Motion motion = *clip.source->motion.data;
  prefix_names(motion, prefix);
  return motion;
}

void set_keys(Motion& motion, const Skeleton& skeleton, std::span<const double> pose, double time_s,
              const JointNames& joints, std::optional<Interpolation> interpolation) {
  require_keyable(skeleton, joints);
  if (pose.empty() && motion.shapes.empty()) refuse("the rig has no joints to key");
  std::map<std::pair<std::string, Channel>, std::size_t> places;
  for (const Track& track : motion.tracks)
    places.try_emplace({track.joint, track.channel}, places.size());

  for_each_channel(skeleton, joints, [&](const SkeletonJoint& joint, Channel channel, Slice slice) {
    const auto [place, is_new] = places.try_emplace({joint.name, channel}, motion.tracks.size());
    if (is_new) motion.tracks.push_back({.joint = joint.name, .channel = channel});
    const std::span<const double> values = pose.subspan(slice.offset, slice.width);
    set_key(motion.tracks[place->second], time_s, {values.begin(), values.end()}, interpolation);
  });
}

void set_key(Track& track, double time_s, std::vector<double> values,
             std::optional<Interpolation> interpolation) {
  require_posable(interpolation);
  if (interpolation) set_interpolation(track, *interpolation);
  Key key = track.interpolation == Interpolation::kCubic ? key_on_curve(track, time_s) : Key{};
  key.values = std::move(values);
  put_key(track, time_s, std::move(key));
}

Motion copy_keys(const Motion& motion, std::span<const double> times_s, double shift_s,
                 const JointNames& joints) {
  Motion keys;
  for (const Track& track : motion.tracks) {
    if (is_chosen(track, joints)) keys.tracks.push_back(some_keys(track, times_s, true));
  }
  for (const ShapeTrack& shapes : motion.shapes) {
    if (is_chosen(shapes.keys, joints))
      keys.shapes.push_back({some_keys(shapes.keys, times_s, true), shapes.handles});
  }
  drop_empty_tracks(keys);
  if (times_s.empty()) refuse("give the times of some keys");
  if (keys.tracks.empty() && keys.shapes.empty())
    fail(ErrorCode::kNotFound, "there is no key at {} s", times_s.front());
  for_each_track(keys, [&](Track& track) {
    for (double& time_s : track.times_s) time_s += shift_s;
  });
  return keys;
}

void paste_keys(Motion& motion, const Motion& keys) {
  if (!keys.pins.empty()) refuse("keys to paste take no pins; set those by themselves");
  std::map<std::pair<std::string, Channel>, std::size_t> places;
  for (const Track& track : motion.tracks)
    places.try_emplace({track.joint, track.channel}, places.size());
  for (const Track& track : keys.tracks) {
    const auto place = places.find({track.joint, track.channel});
    place == places.end() ? motion.tracks.push_back(track)
                          : paste_into(motion.tracks[place->second], track);
  }
  for (const ShapeTrack& shapes : keys.shapes) {
    const auto own = std::ranges::find(motion.shapes, shapes.keys.joint,
                                       [](const ShapeTrack& some) { return some.keys.joint; });
    if (own == motion.shapes.end()) {
      motion.shapes.push_back(shapes);
    } else if (own->handles == shapes.handles) {
      paste_into(own->keys, shapes.keys);
    } else {
      refuse("the shapes of '{}' were keyed with other handles; show such a shape and key it anew",
             shapes.keys.joint);
    }
  }
}

void move_keys(Motion& motion, std::span<const double> times_s, double shift_s,
               const JointNames& joints) {
  const Motion moved = copy_keys(motion, times_s, shift_s, joints);
  delete_keys_at(motion, times_s, joints);
  paste_keys(motion, moved);
  if (!joints.empty()) return;
  for (ClipPin& pin : motion.pins) {
    const auto follow = [&](double end_s) {
      return key_near(times_s, end_s) ? end_s + shift_s : end_s;
    };
    const std::array ends_s = {follow(pin.span_s.lower), follow(pin.span_s.upper)};
    pin.span_s = {std::ranges::min(ends_s), std::ranges::max(ends_s)};
  }
}

// The keys land exactly on the new time, which adding a shift to their own might miss.
void move_keys(Motion& motion, double time_s, double new_time_s, const JointNames& joints) {
  move_keys(motion, std::array{time_s}, new_time_s - time_s, joints);
  for_each_track(motion, [&](Track& track) {
    const KeyRun run = keys_near(track, {new_time_s, new_time_s});
    if (is_chosen(track, joints) && run.begin + 1 == run.end) track.times_s[run.begin] = new_time_s;
  });
}

void delete_keys_at(Motion& motion, std::span<const double> times_s, const JointNames& joints) {
  (void)copy_keys(motion, times_s, 0, joints);  // It throws if there are none.
  for_each_track(motion, [&](Track& track) {
    if (is_chosen(track, joints)) track = some_keys(track, times_s, false);
  });
  drop_empty_tracks(motion);
}

void set_interpolation(Motion& motion, Interpolation interpolation, const JointNames& joints) {
  require_posable(interpolation);
  for_each_track(motion, [&](Track& track) {
    if (is_chosen(track, joints)) set_interpolation(track, interpolation);
  });
}

void delete_keys(Motion& motion, const Range& times_s, const JointNames& joints) {
  if (times_s.lower > times_s.upper) {
    refuse("the end, {} s, is before the start, {} s", times_s.upper, times_s.lower);
  }
  bool found = false;
  for_each_track(motion, [&](Track& track) {
    if (!is_chosen(track, joints)) return;
    const KeyRun run = keys_near(track, times_s);
    found = found || run.begin < run.end;
    erase_keys(track, run);
  });
  drop_empty_tracks(motion);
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
  for_each_track(motion, [&](Track& track) {
    trim_track(track, kept_s);
    for (double& time_s : track.times_s) time_s += shift_s;
  });
  std::erase_if(motion.pins, [&](const ClipPin& pin) {
    return pin.span_s.upper + pin.ease_out_s < kept_s.lower ||
           pin.span_s.lower - pin.ease_in_s > kept_s.upper;
  });
  for (ClipPin& pin : motion.pins)
    pin.span_s = {pin.span_s.lower + shift_s, pin.span_s.upper + shift_s};
}

std::vector<double> key_times_s(const Motion& motion, const JointNames& joints) {
  std::vector<double> times_s;
  const std::vector<double>* previous = nullptr;
  for_each_track(motion, [&](const Track& track) {
    // A capture's tracks all have the same times, which need not be sorted once for each.
    if (!is_chosen(track, joints) || (previous != nullptr && *previous == track.times_s)) return;
    times_s.insert(times_s.end(), track.times_s.begin(), track.times_s.end());
    previous = &track.times_s;
  });
  std::ranges::sort(times_s);
  times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
  return times_s;
}

}  // namespace rigcast
