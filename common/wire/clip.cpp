#include "model/error.h"
#include "wire/enums.h"
#include "wire/rig.h"
#include "wire/rig_text.h"

namespace rigcast::wire {
namespace {

constexpr EnumTable<v1::Channel, Channel, 5> kChannels{
    {{v1::CHANNEL_UNSPECIFIED, Channel::kValues},
     {v1::CHANNEL_TRANSLATION, Channel::kTranslation},
     {v1::CHANNEL_ROTATION, Channel::kRotation},
     {v1::CHANNEL_SCALE, Channel::kScale},
     {v1::CHANNEL_WEIGHTS, Channel::kWeights}}};

constexpr EnumTable<v1::Interpolation, Interpolation, 5> kInterpolations{
    {{v1::INTERPOLATION_LINEAR, Interpolation::kLinear},
     {v1::INTERPOLATION_UNSPECIFIED, Interpolation::kLinear},
     {v1::INTERPOLATION_STEP, Interpolation::kStep},
     {v1::INTERPOLATION_CUBIC, Interpolation::kCubic},
     {v1::INTERPOLATION_SMOOTH, Interpolation::kSmooth}}};

Motion read_tracks(const google::protobuf::RepeatedPtrField<v1::Track>& tracks) {
  Motion motion;
  for (const v1::Track& track : tracks) motion.tracks.push_back(read(track));
  validate(motion);
  return motion;
}

}  // namespace

Interpolation read(v1::Interpolation interpolation) {
  return read_enum(kInterpolations, interpolation, "interpolation");
}

Track read(const v1::Track& track) {
  return {.joint = track.joint(),
          .channel = read_enum(kChannels, track.channel(), "channel"),
          .interpolation = read(track.interpolation()),
          .times_s = {track.times().begin(), track.times().end()},
          .values = {track.values().begin(), track.values().end()},
          .in_tangents = {track.in_tangents().begin(), track.in_tangents().end()},
          .out_tangents = {track.out_tangents().begin(), track.out_tangents().end()}};
}

void write(const Track& track, v1::Track& out) {
  out.set_joint(track.joint);
  out.set_channel(write_enum(kChannels, track.channel));
  out.set_interpolation(write_enum(kInterpolations, track.interpolation));
  out.mutable_times()->Add(track.times_s.begin(), track.times_s.end());
  out.mutable_values()->Add(track.values.begin(), track.values.end());
  out.mutable_in_tangents()->Add(track.in_tangents.begin(), track.in_tangents.end());
  out.mutable_out_tangents()->Add(track.out_tangents.begin(), track.out_tangents.end());
}

Clip read(const v1::Clip& clip) {
  return in_context("clip", clip.name(), [&] {
    Clip result{.name = clip.name(), .motion = {.hash = clip.hash()}};
    if (clip.hash().empty()) {
      result.motion.data = std::make_shared<const Motion>(read_tracks(clip.tracks()));
    } else if (!clip.tracks().empty()) {
      refuse("it takes either tracks or a hash");
    }
    return result;
  });
}

void write(const Clip& clip, v1::Clip& out) {
  out.set_name(clip.name);
  out.set_hash(clip.motion.hash);
  if (!clip.motion.hash.empty() || !clip.motion.data) return;
  for (const Track& track : clip.motion.data->tracks) write(track, *out.add_tracks());
}

std::string encode_motion(const Motion& motion) {
  v1::Motion message;
  for (const Track& track : motion.tracks) write(track, *message.add_tracks());
  return message.SerializeAsString();
}

Motion decode_motion(std::string_view bytes) {
  v1::Motion message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    refuse("the asset is not a Motion message");
  }
  return read_tracks(message.tracks());
}

}  // namespace rigcast::wire
