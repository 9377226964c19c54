#include "client/cli/flags/animation.h"

#include <fmt/format.h>

#include "client/cli/flags/input.h"
#include "common/base/error.h"

namespace rigcast::cli {

Parameters clip_parameters() { return rig_parameter() + Parameters{{"CLIP", "The clip's name"}}; }

Parameters frame_rate_parameter() {
  return {
      {"--fps RATE", "Frames a second, for a time written as a frame, such as 12f. Default: 30"}};
}

double read_time_s(const Invocation& in, std::string_view name) {
  const std::string text = in.text(name);
  if (!text.ends_with('f')) return in.number(name);
  const double fps = in.has("--fps") ? in.number("--fps") : 30;
  if (!(fps > 0)) refuse("--fps must be above 0");
  return parse_number(text.substr(0, text.size() - 1), std::string(name)) / fps;
}

Parameters layer_parameters() {
  return {{"--layer CLIP...", "Lay another clip over it; the next three describe the one before"},
          {"--weight W...", "From 0 to 1. Default: 1"},
          {"--subtree NODE...", "Only this node's joint and those below it"},
          {"--offset SECONDS...", "How far into the layer's clip to start"}};
}

google::protobuf::RepeatedPtrField<v1::ClipLayer> read_layers(const Invocation& in) {
  google::protobuf::RepeatedPtrField<v1::ClipLayer> layers;
  for (const Argument& argument : in.arguments()) {
    const auto last = [&]() -> v1::ClipLayer& {
      if (layers.empty()) refuse("{} must follow the --layer that it describes", argument.name);
      return *layers.rbegin();
    };
    if (argument.name == "--layer") {
      layers.Add()->set_clip(argument.value);
    } else if (argument.name == "--weight") {
      last().set_weight(parse_number(argument.value, argument.name));
    } else if (argument.name == "--subtree") {
      last().set_subtree(argument.value);
    } else if (argument.name == "--offset") {
      last().set_offset(parse_number(argument.value, argument.name));
    }
  }
  return layers;
}

std::string show(const v1::ClipInfo& clip) {
  if (clip.key_count() == 0) return fmt::format("clip '{}', with no keys", clip.name());
  return fmt::format("clip '{}', from {} to {} s", clip.name(), show(clip.start_time()),
                     show(clip.end_time()));
}

std::string show(const v1::Playback& playback) {
  std::string text =
      fmt::format("{} '{}'", playback.playing() ? "playing" : "paused", playback.clip());
  for (const v1::ClipLayer& layer : playback.layers()) text += fmt::format(" + '{}'", layer.clip());
  if (playback.speed() != 1) text += ", speed " + show(playback.speed());
  if (playback.loop()) text += ", looping";
  if (playback.pins_muted()) text += ", pins muted";
  if (playback.posed()) text += ", posed since";
  return text;
}

}  // namespace rigcast::cli
