#include <algorithm>
#include <cmath>
#include <map>

#include "common/formats/gltf/content.h"
#include "common/model/limits.h"
#include "common/model/rotation.h"

namespace rigcast::formats {
namespace {

Interpolation gltf_interpolation(const std::string& name) {
  if (name == "STEP") return Interpolation::kStep;
  if (name == "CUBICSPLINE") return Interpolation::kCubic;
  if (name != "LINEAR") refuse("{} is not an interpolation", excerpt(name));
  return Interpolation::kLinear;
}

std::vector<double> read_key_times(const tinygltf::Model& model, int accessor) {
  const std::vector<double> given = read_gltf_accessor(model, accessor, 1);
  std::vector<double> times_s = given;
  for (std::size_t i = 1; i < times_s.size(); ++i) {
    // Exporters write a jump as two keys at one time.
    if (given[i] == given[i - 1]) times_s[i] = std::nextafter(times_s[i - 1], kUnbounded);
  }
  return times_s;
}

Track read_gltf_track(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler,
                      const Node& node, Channel channel) {
  Track track{.joint = node.name,
              .channel = channel,
              .interpolation = gltf_interpolation(sampler.interpolation),
              .times_s = read_key_times(model, sampler.input)};
  const int width = channel_slice(*node.joint, channel).width;
  const std::vector<double> output =
      read_gltf_accessor(model, sampler.output, channel == Channel::kWeights ? 1 : width);
  const bool cubic = track.interpolation == Interpolation::kCubic;
  const std::size_t per_key = cubic ? 3 * width : width;
  if (output.size() != track.times_s.size() * per_key) {
    refuse("the {} of node '{}' has {} numbers for {} keys, which need {} each", to_string(channel),
           node.name, output.size(), track.times_s.size(), per_key);
  }
  for (std::size_t at = 0; at < output.size(); at += per_key) {
    const double* const value = &output[cubic ? at + width : at];
    track.values.insert(track.values.end(), value, value + width);
    if (cubic) {
      track.in_tangents.insert(track.in_tangents.end(), value - width, value);
      track.out_tangents.insert(track.out_tangents.end(), value + width, value + 2 * width);
    }
  }
  for (std::size_t at = 0; channel == Channel::kRotation && at < track.values.size(); at += 4) {
    Eigen::Map<Eigen::Quaterniond> rotation(&track.values[at]);
    rotation = unit_quaternion(rotation);
  }
  return track;
}

// A glTF animation starts at 0 and holds its first values until their keys, but a clip starts at
// its first key. One more key, on one track, keeps that wait.
void add_lead_in(Motion& motion) {
  if (time_span_s(motion).lower <= 0) return;
  Track& track = motion.tracks.front();
  const std::size_t width = track.values.size() / track.times_s.size();
  const std::vector<double> first(track.values.data(), track.values.data() + width);
  track.times_s.insert(track.times_s.begin(), 0);
  track.values.insert(track.values.begin(), first.begin(), first.end());
  if (track.interpolation != Interpolation::kCubic) return;
  // The first key's in-tangent had no effect until now.
  std::fill_n(track.in_tangents.begin(), width, 0);
  track.in_tangents.insert(track.in_tangents.begin(), width, 0);
  track.out_tangents.insert(track.out_tangents.begin(), width, 0);
}

Motion read_gltf_motion(const tinygltf::Model& model, const tinygltf::Animation& animation,
                        const std::vector<const Node*>& nodes) {
  Motion motion;
  std::size_t keys = 0;
  for (const tinygltf::AnimationChannel& source : animation.channels) {
    const std::optional<Channel> channel = gltf_channel(source, nodes);
    if (!channel) continue;
    const auto& sampler = gltf_item(animation.samplers, source.sampler, "animation sampler");
    motion.tracks.push_back(read_gltf_track(model, sampler, *nodes[source.target_node], *channel));
    keys += motion.tracks.back().times_s.size();
    if (keys > kMaxClipKeys) refuse("it has more than {} keys", kMaxClipKeys);
  }
  validate(motion);
  if (keys < kMaxClipKeys) add_lead_in(motion);
  return motion;
}

}  // namespace

std::optional<Channel> gltf_channel(const tinygltf::AnimationChannel& source,
                                    const std::vector<const Node*>& nodes) {
  static const std::map<std::string, Channel> kChannels{{"translation", Channel::kTranslation},
                                                        {"rotation", Channel::kRotation},
                                                        {"scale", Channel::kScale},
                                                        {"weights", Channel::kWeights}};
  const Node* node = gltf_item(nodes, source.target_node, "node");
  const auto channel = kChannels.find(source.target_path);
  if (node == nullptr || channel == kChannels.end()) return std::nullopt;
  if (channel_slice(*node->joint, channel->second).width == 0) return std::nullopt;
  return channel->second;
}

std::vector<Clip> read_gltf_clips(const tinygltf::Model& model,
                                  const std::vector<const Node*>& nodes) {
  const std::vector<std::string> names = gltf_names(model.animations, "");
  std::vector<Clip> clips;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Motion motion = in_context("animation", names[i],
                               [&] { return read_gltf_motion(model, model.animations[i], nodes); });
    if (motion.tracks.empty()) continue;
    clips.push_back({names[i], {.data = std::make_shared<const Motion>(std::move(motion))}});
  }
  return clips;
}

}  // namespace rigcast::formats
