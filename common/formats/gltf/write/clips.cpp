#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/formats/csv/read.h"
#include "common/formats/gltf/write/curve.h"
#include "common/formats/gltf/write/nodes.h"
#include "common/formats/writing/timing.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

// Each has a sampler, accessors and a buffer view, which take far more memory than their keys.
constexpr std::size_t kMaxGlbChannels = 500'000;
// Baked curves get a key wherever any track has one, unless that comes to more than this.
constexpr std::size_t kMaxSharedKeys = 1'000'000;

void list_channels(const SkeletonJoint& joint, const GlbNode& node, std::vector<GlbChannel>& out) {
  const auto add = [&](Channel path, Channel source, int target, int width) {
    const Slice slice = channel_slice(joint, source);
    if (slice.width == 0) return;
    out.push_back({&joint, &node, path, target, width, {joint.offset + slice.offset, slice.width}});
  };
  if (const int values = channel_slice(joint, Channel::kValues).width; values > 0) {
    if (!formats::is_angle(joint, 0)) add(Channel::kTranslation, Channel::kValues, node.index, 3);
    if (formats::is_angle(joint, values - 1))
      add(Channel::kRotation, Channel::kValues, node.index, 4);
  }
  add(Channel::kTranslation, Channel::kTranslation, node.index, 3);
  add(Channel::kRotation, Channel::kRotation, node.index, 4);
  add(Channel::kScale, Channel::kScale, node.index, 3);
  for (const MorphedNode& morphed : node.morphed) {
    add(Channel::kWeights, Channel::kWeights, morphed.node, morphed.targets);
  }
}

// Still increasing. A step is never put later, so that it has been taken at its own time.
std::vector<float> float_times_s(const Track& track, double shift_s) {
  constexpr float kLater = std::numeric_limits<float>::infinity();
  std::vector<float> times_s;
  for (const double exact_s : track.times_s) {
    auto time_s = static_cast<float>(exact_s + shift_s);
    if (track.interpolation == Interpolation::kStep && time_s > exact_s + shift_s) {
      time_s = std::nextafter(time_s, 0.0F);
    }
    if (!times_s.empty() && time_s <= times_s.back())
      time_s = std::nextafter(times_s.back(), kLater);
    times_s.push_back(time_s);
  }
  return times_s;
}

std::vector<float> sampler_output(const Track& track, std::size_t width) {
  if (track.interpolation != Interpolation::kCubic)
    return {track.values.begin(), track.values.end()};
  std::vector<float> output;
  for (std::size_t at = 0; at < track.values.size(); at += width) {
    for (const std::vector<double>* part :
         {&track.in_tangents, &track.values, &track.out_tangents}) {
      output.insert(output.end(), part->data() + at, part->data() + at + width);
    }
  }
  return output;
}

class GlbClipWriter {
 public:
  GlbClipWriter(ExportJob& job, GlbDocument& document, const std::vector<GlbNode>& nodes)
      : job_(job), document_(document), nodes_(nodes) {
    for (const SkeletonJoint& joint : job.skeleton.joints) {
      list_channels(joint, nodes[joint.node], channels_);
    }
    for (const GlbChannel& channel : channels_) {
      by_source_[channel.source.offset].push_back(&channel);
      if (channel.value(job.pose) != channel.value(job.skeleton.rest_pose)) {
        posed_.push_back(&channel);
      }
    }
  }

  void write(const SkeletonClip& clip) {
    const Motion& motion = *clip.source->motion.data;
    const Range span_s = time_span_s(motion);
    animation_ = {};
    keys_ = 0;
    shift_s_ = std::max(0.0, -span_s.lower);
    add_tracks(clip);
    add_shapes(clip);
    if (animation_.channels.empty()) {
      return job_.warn_of("clips that move nothing are left out", clip.name);
    }
    hold_others_at_rest(clip, span_s.lower);
    if (shift_s_ > 0) {
      job_.warn_of("glTF has no negative times, so these clips are moved to start at 0", clip.name);
    }
    animation_.name = clip.name;
    document_.model.animations.push_back(std::move(animation_));
  }

 private:
  void add_tracks(const SkeletonClip& clip) {
    const Motion& motion = *clip.source->motion.data;
    const auto rate_hz = job_.options.frame_rate_hz;
    std::vector<double> times_s =
        rate_hz ? frame_times_s(time_span_s(motion), 1 / *rate_hz) : key_times_s(motion);
    if (!rate_hz && times_s.size() * motion.tracks.size() > kMaxSharedKeys) times_s.clear();
    for (std::size_t i = 0; i < motion.tracks.size(); ++i) {
      for (const GlbChannel* channel : by_source_[clip.targets[i].offset]) {
        job_.check(times_s.size() * channel->width * sizeof(float));
        add_channel(*channel, rate_hz ? baker_.sample(*channel, motion.tracks[i], times_s)
                                      : baker_.bake(*channel, motion.tracks[i], times_s));
      }
    }
  }

  void add_shapes(const SkeletonClip& clip) {
    const auto tracks = job_.options.morph_tracks.find(clip.name);
    if (tracks == job_.options.morph_tracks.end()) return;
    for (const auto& [node, track] : tracks->second) {
      for (const MorphedNode& shaped : nodes_[node].shaped) {
        add_channel({.path = Channel::kWeights, .target = shaped.node, .width = shaped.targets},
                    track);
      }
    }
  }

  // Our clips play over the rest pose, and glTF's over the nodes' own, which is the exported one.
  void hold_others_at_rest(const SkeletonClip& clip, double start_s) {
    std::set<int> driven;
    for (const Slice& target : clip.targets) driven.insert(target.offset);
    for (const GlbChannel* channel : posed_) {
      if (driven.contains(channel->source.offset)) continue;
      const Eigen::VectorXd rest = channel->value(job_.skeleton.rest_pose);
      add_channel(*channel, {.times_s = {start_s}, .values = {rest.begin(), rest.end()}});
    }
  }

  void add_channel(const GlbChannel& channel, const Track& track) {
    keys_ += track.times_s.size();
    if (keys_ > kMaxClipKeys || ++channel_count_ > kMaxGlbChannels) {
      fail(ErrorCode::kResourceExhausted,
           "a clip may come to {} keys, and a file to {} channels; choose fewer clips or a lower "
           "frame rate",
           kMaxClipKeys, kMaxGlbChannels);
    }
    const auto [input, fresh] = inputs_.try_emplace(float_times_s(track, shift_s_));
    if (fresh) input->second = document_.add_floats(input->first, 1, GlbDocument::Use::kBounded);

    tinygltf::AnimationSampler sampler;
    sampler.input = input->second;
    sampler.output = document_.add_floats(sampler_output(track, channel.width),
                                          channel.path == Channel::kWeights ? 1 : channel.width);
    if (track.interpolation == Interpolation::kStep) sampler.interpolation = "STEP";
    if (track.interpolation == Interpolation::kCubic) sampler.interpolation = "CUBICSPLINE";
    tinygltf::AnimationChannel out;
    out.sampler = append(animation_.samplers, std::move(sampler));
    out.target_node = channel.target;
    out.target_path = to_string(channel.path);
    animation_.channels.push_back(std::move(out));
  }

  ExportJob& job_;
  GlbDocument& document_;
  const std::vector<GlbNode>& nodes_;
  CurveBaker baker_{job_};
  std::vector<GlbChannel> channels_;
  std::map<int, std::vector<const GlbChannel*>> by_source_;  // Followers are with their leader.
  std::vector<const GlbChannel*> posed_;                     // Those that are not at rest.
  std::map<std::vector<float>, int> inputs_;
  std::size_t channel_count_ = 0;

  // Of the clip in hand.
  tinygltf::Animation animation_;
  std::size_t keys_ = 0;
  double shift_s_ = 0;
};

}  // namespace

void add_glb_clips(ExportJob& job, GlbDocument& document, const std::vector<GlbNode>& nodes) {
  GlbClipWriter writer(job, document, nodes);
  for (const SkeletonClip* clip : job.clips()) {
    in_context("clip", clip->name, [&] { writer.write(*clip); });
  }
}

}  // namespace rigcast::formats
