#include "server/operations/training_poses.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include "common/animation/keys.h"
#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "server/operations/named_poses.h"
#include "server/rigs/limits.h"

namespace rigcast::state {
namespace {

constexpr double kLeastTrainingRateHz = 30;

struct ClipSamples {
  const SkeletonClip* clip = nullptr;
  std::vector<double> times_s;
};

Range read_training_range(const Range& span_s, const v1::ClipRange& range) {
  const double start_s = range.has_start() ? wire::read(range.start(), "its start") : span_s.lower;
  const double end_s = range.has_end() ? wire::read(range.end(), "its end") : span_s.upper;
  if (start_s > span_s.upper + kSameKeyS || end_s < span_s.lower - kSameKeyS) {
    refuse("it runs from {:g} to {:g} s, so the times given hold no poses", span_s.lower,
           span_s.upper);
  }
  if (start_s > end_s + kSameKeyS) {
    refuse("the start, {:g} s, is after the end, {:g} s", start_s, end_s);
  }
  return {std::clamp(start_s, span_s.lower, span_s.upper),
          std::clamp(end_s, span_s.lower, span_s.upper)};
}

// The keys within the range, and further times between sparse ones. Captured motion gets none: half
// way from a T-pose to the next frame is no pose that anyone held.
std::vector<double> training_times_s(const std::vector<double>& keys_s, const Range& range_s) {
  const double rate_hz = std::min(kLeastTrainingRateHz,
                                  kMaxTrainingPoses / std::max(range_s.upper - range_s.lower, 1.0));
  const double first_s = range_s.lower - kSameKeyS;
  const double last_s = range_s.upper + kSameKeyS;
  std::vector<double> times_s;
  for (std::size_t i = 0; i < keys_s.size() && keys_s[i] <= last_s; ++i) {
    if (keys_s[i] >= first_s) times_s.push_back(keys_s[i]);
    if (i + 1 == keys_s.size()) break;
    const double from_s = std::max(keys_s[i], range_s.lower);
    const double to_s = std::min(keys_s[i + 1], range_s.upper);
    const int steps = static_cast<int>(std::max(0.0, (to_s - from_s) * rate_hz));
    for (int step = 1; step < steps; ++step) {
      times_s.push_back(std::lerp(from_s, to_s, static_cast<double>(step) / steps));
    }
  }
  return times_s;
}

void thin_times(std::vector<double>& times_s, std::size_t most) {
  const std::size_t count = times_s.size();
  if (count <= most) return;
  for (std::size_t i = 0; i < most; ++i) times_s[i] = times_s[i * count / most];
  times_s.resize(most);
  times_s.shrink_to_fit();
}

// At most about `room` poses in all, shared out by how many each clip has.
std::vector<ClipSamples> choose_clip_samples(const Skeleton& skeleton,
                                             const v1::TrainStyleRequest& request, std::size_t room,
                                             v1::StyleInfo& info) {
  std::vector<ClipSamples> all;
  std::vector<std::size_t> counts;
  std::size_t total = 0;
  for (const v1::ClipRange& given : request.clips()) {
    const SkeletonClip& clip = skeleton.clips[skeleton.clip_index.at(given.name())];
    const Motion motion = motion_of(clip);
    const Range range_s = in_context(
        "clip", given.name(), [&] { return read_training_range(time_span_s(motion), given); });
    all.push_back({&clip, training_times_s(key_times_s(motion, {}), range_s)});
    total += counts.emplace_back(all.back().times_s.size());
    thin_times(all.back().times_s, room);

    v1::ClipRange& taken = *info.add_clips();
    taken.set_name(given.name());
    taken.set_start(range_s.lower);
    taken.set_end(range_s.upper);
  }
  for (std::size_t i = 0; i < all.size() && total > room; ++i) {
    thin_times(all[i].times_s, std::max<std::size_t>(1, counts[i] * room / total));
  }
  return all;
}

std::set<std::string> training_pose_names(const Items& items,
                                          const v1::TrainStyleRequest& request) {
  if (!request.all_named_poses()) {
    return {request.named_poses().begin(), request.named_poses().end()};
  }
  if (!request.named_poses().empty()) refuse("ask for all the named poses or for some, not both");
  std::set<std::string> names;
  for (const internal::Item* item : items_of(items, internal::Item::kNamedPose)) {
    names.insert(item->name());
  }
  if (names.empty() && request.clips().empty()) {
    refuse("it has no named poses; a style needs at least {} different poses", style::kMinPoses);
  }
  return names;
}

}  // namespace

std::vector<style::Sequence> training_poses(const journal::AssetStore& assets,
                                            const Contents& stored,
                                            const v1::TrainStyleRequest& request,
                                            v1::StyleInfo& info) {
  const Skeleton& skeleton = stored.skeleton();
  if (request.clips_size() > kMaxTrainingClips) {
    refuse("a style may learn from {} clips, not {}", kMaxTrainingClips, request.clips_size());
  }
  const std::set<std::string> names = training_pose_names(*stored.items, request);
  if (names.empty() && request.clips().empty()) refuse("give clips or named poses to learn from");
  const std::size_t fitting = kMaxTrainingNumbers / (skeleton.rest_pose.size() + 1);
  if (names.size() + request.clips_size() > fitting) {
    fail(ErrorCode::kResourceExhausted,
         "its poses are so large that a style may learn from only {}", fitting);
  }

  std::vector<style::Sequence> sequences;
  const std::size_t room = std::min(kMaxTrainingPoses, fitting - names.size());
  for (const ClipSamples& samples : choose_clip_samples(skeleton, request, room, info)) {
    if (samples.times_s.empty()) continue;
    style::Sequence& sequence = sequences.emplace_back();
    for (const double time_s : samples.times_s) {
      sample_clip(stored.structure->played->named(samples.clip->name), time_s,
                  sequence.emplace_back(skeleton.rest_pose));
    }
  }
  const Contents at_rest = with_pose(stored, skeleton.rest_pose);
  for (const std::string& name : names) {
    sequences.emplace_back().push_back(read_named_pose(assets, at_rest, name));
  }
  info.set_named_pose_count(names.size());
  return sequences;
}

}  // namespace rigcast::state
