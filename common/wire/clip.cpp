#include "common/base/error.h"
#include "common/wire/enums.h"
#include "common/wire/geometry.h"
#include "common/wire/rig.h"
#include "common/wire/rig_text.h"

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

ShapeTrack read_shapes(const v1::ShapeTrack& given) {
  ShapeTrack shapes{read(given.keys())};
  for (const v1::ShapeTrack::Handle& handle : given.handles()) {
    shapes.handles.push_back(
        {handle.name(), {handle.vertices().begin(), handle.vertices().end()}, handle.rigid()});
  }
  return shapes;
}

// These two are for a Clip or a Motion.
template <class Message>
Motion read_parts(const Message& message) {
  Motion motion;
  for (const v1::Track& track : message.tracks()) motion.tracks.push_back(read(track));
  for (const v1::ClipPin& pin : message.pins()) motion.pins.push_back(read(pin));
  for (const v1::ShapeTrack& shapes : message.shapes())
    motion.shapes.push_back(read_shapes(shapes));
  validate(motion);
  return motion;
}

template <class Message>
void write_parts(const Motion& motion, Message& out) {
  for (const Track& track : motion.tracks) write(track, *out.add_tracks());
  for (const ClipPin& pin : motion.pins) write(pin, *out.add_pins());
  for (const ShapeTrack& shapes : motion.shapes) {
    v1::ShapeTrack& written = *out.add_shapes();
    write(shapes.keys, *written.mutable_keys());
    for (const ShapeTrack::Handle& handle : shapes.handles) {
      v1::ShapeTrack::Handle& each = *written.add_handles();
      each.set_name(handle.name);
      each.mutable_vertices()->Assign(handle.vertices.begin(), handle.vertices.end());
      each.set_rigid(handle.is_rigid);
    }
  }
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

ClipPin read(const v1::ClipPin& pin) {
  ClipPin result{.name = pin.name(),
                 .node = pin.node(),
                 .reference = pin.relative_to(),
                 .point_in_node = read(pin.point(), "a pin's point"),
                 .span_s = {pin.start(), pin.end()}};
  if (pin.has_position()) result.position = read(pin.position(), "a pin's position");
  if (pin.has_rotation()) result.rotation = read(pin.rotation(), "a pin's rotation");
  if (pin.has_ease_in()) result.ease_in_s = pin.ease_in();
  if (pin.has_ease_out()) result.ease_out_s = pin.ease_out();
  return result;
}

void write(const ClipPin& pin, v1::ClipPin& out) {
  out.set_name(pin.name);
  out.set_node(pin.node);
  out.set_relative_to(pin.reference);
  if (pin.position) write(*pin.position, *out.mutable_position());
  if (pin.rotation) write(*pin.rotation, *out.mutable_rotation());
  if (!pin.point_in_node.isZero(0)) write(pin.point_in_node, *out.mutable_point());
  out.set_start(pin.span_s.lower);
  out.set_end(pin.span_s.upper);
  out.set_ease_in(pin.ease_in_s);
  out.set_ease_out(pin.ease_out_s);
}

Motion read(const v1::Motion& motion) { return read_parts(motion); }

void write(const Motion& motion, v1::Motion& out) { write_parts(motion, out); }

Clip read(const v1::Clip& clip) {
  return in_context("clip", clip.name(), [&] {
    Clip result{.name = clip.name(), .motion = {.hash = clip.hash()}};
    if (clip.hash().empty()) {
      result.motion.data = std::make_shared<const Motion>(read_parts(clip));
    } else if (!clip.tracks().empty() || !clip.pins().empty() || !clip.shapes().empty()) {
      refuse("it takes either tracks or a hash");
    }
    return result;
  });
}

void write(const Clip& clip, v1::Clip& out) {
  out.set_name(clip.name);
  out.set_hash(clip.motion.hash);
  if (!clip.motion.hash.empty() || !clip.motion.data) return;
  write_parts(*clip.motion.data, out);
}

std::string encode_motion(const Motion& motion) {
  v1::Motion message;
  write(motion, message);
  return message.SerializeAsString();
}

Motion decode_motion(std::string_view bytes) {
  v1::Motion message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    refuse("the asset is not a Motion message");
  }
  return read(message);
}

}  // namespace rigcast::wire
