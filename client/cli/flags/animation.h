#pragma once

#include <string>

#include "cli/command.h"
#include "cli/output.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/playback.pb.h"

// The commands that play and make clips, and what they share.
namespace rigcast::cli {

Commands playback_commands();
Commands clip_editing_commands();
Commands key_commands();
Commands bake_commands();

// RIG and CLIP.
Parameters clip_parameters();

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
