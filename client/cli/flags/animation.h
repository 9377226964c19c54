#pragma once

#include <string>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/playback.pb.h"

// The commands that play and make clips, and what they share.
namespace rigcast::cli {

Commands playback_commands();
Commands clip_editing_commands();
Commands key_commands();
Commands recording_commands();
Commands bake_commands();

// The forms of `pin add`, `list` and `remove` that have --clip.
int add_clip_pin(Invocation& in);
int list_clip_pins(Invocation& in);
int remove_clip_pins(Invocation& in);

// RIG and CLIP.
Parameters clip_parameters();

// --fps, and a time that is given in seconds or, as in "12f", in frames at that rate.
Parameters frame_rate_parameter();
double read_time_s(const Invocation& in, std::string_view name);

// --layer, and the flags that describe each.
Parameters layer_parameters();
google::protobuf::RepeatedPtrField<v1::ClipLayer> read_layers(const Invocation& in);

// "clip 'walk', from 0 to 1.2 s".
std::string show(const v1::ClipInfo& clip);
// "playing 'walk'", with its speed and layers but not its time.
std::string show(const v1::Playback& playback);

// Reports a change whose reply describes a clip.
template <class Reply>
int report_clip(const Invocation& in, const Reply& reply, const std::string& verb) {
  return report_change(in, reply, verb + " " + show(reply.clip()), reply.revision());
}

}  // namespace rigcast::cli
