#include <fmt/format.h>

#include "client/cli/flags/animation.h"
#include "common/base/error.h"
#include "rigcast/v1/playback_service.pb.h"

namespace rigcast::cli {
namespace {

template <class Reply>
int report_playback(const Invocation& in, const Reply& reply) {
  if (in.json()) {
    print_json(reply);
  } else if (reply.has_playback()) {
    const v1::Playback& playback = reply.playback();
    print_line(fmt::format("{}, at {} s of {} to {} s", show(playback), show(playback.time()),
                           show(playback.start_time()), show(playback.end_time())));
  } else {
    print_line("no clip is playing");
  }
  return 0;
}

int send_playback_update(Invocation& in, const v1::UpdatePlaybackRequest& request) {
  return report_playback(in, in.client().call<v1::UpdatePlaybackResponse>(request));
}

int run_play(Invocation& in) {
  auto request = in.request<v1::PlayRequest>();
  request.set_clip(in.text("CLIP"));
  request.set_loop(in.has("--loop"));
  request.set_mute_pins(in.has("--mute-pins"));
  request.set_paused(in.has("--paused"));
  if (in.has("--time")) request.set_time(in.number("--time"));
  if (in.has("--speed")) request.set_speed(in.number("--speed"));
  if (in.has("--fade")) request.set_fade(in.number("--fade"));
  *request.mutable_layers() = read_layers(in);
  return report_playback(in, in.client().call<v1::PlayResponse>(request));
}

int set_playing(Invocation& in, bool playing) {
  auto request = in.request<v1::UpdatePlaybackRequest>();
  request.set_playing(playing);
  return send_playback_update(in, request);
}

int run_seek(Invocation& in) {
  auto request = in.request<v1::UpdatePlaybackRequest>();
  request.set_time(read_time_s(in, "SECONDS"));
  return send_playback_update(in, request);
}

int run_stop(Invocation& in) {
  const auto reply =
      in.client().call<v1::StopPlaybackResponse>(in.request<v1::StopPlaybackRequest>());
  if (in.json()) {
    print_json(reply);
  } else {
    print_line("stopped; the rig shows its stored pose");
  }
  return 0;
}

int run_playback(Invocation& in) {
  in.exclude("--loop", {"--once"});
  in.exclude("--mute-pins", {"--unmute-pins"});
  in.exclude("--layer", {"--no-layers"});
  auto request = in.request<v1::UpdatePlaybackRequest>();
  if (in.has("--speed")) request.set_speed(in.number("--speed"));
  if (in.has("--loop") || in.has("--once")) request.set_loop(in.has("--loop"));
  if (in.has("--mute-pins") || in.has("--unmute-pins"))
    request.set_mute_pins(in.has("--mute-pins"));
  if (const auto layers = read_layers(in); !layers.empty() || in.has("--no-layers")) {
    *request.mutable_layers()->mutable_layers() = layers;
  }
  if (request.has_speed() || request.has_loop() || request.has_layers() ||
      request.has_mute_pins()) {
    return send_playback_update(in, request);
  }
  const auto reply =
      in.client().call<v1::GetPlaybackResponse>(in.request<v1::GetPlaybackRequest>());
  report_playback(in, reply);
  if (reply.has_recording() && !in.json()) {
    print_line(fmt::format("{} has been recording '{}' since {}", reply.recording().user(),
                           reply.recording().clip(), show(reply.recording().start_time())));
  }
  return 0;
}

}  // namespace

Commands playback_commands() {
  const Parameters pace{{"--speed X", "Clip seconds a second; negative plays backwards"},
                        {"--loop", "Go round and round"},
                        {"--mute-pins", "Keep the rig's own pins from acting on the clip"}};
  return {
      {"play",
       "Start a clip on the server, for every viewer, and return",
       clip_parameters() + pace +
           Parameters{{"--time SECONDS", "Where to start. Default: the clip's start"},
                      {"--fade SECONDS", "Cross-fade from what is showing"},
                      {"--paused", "Show the frame without running"}} +
           layer_parameters(),
       {"play humanoid walk --loop", "play humanoid wave --fade 0.3",
        "play humanoid walk --loop --layer wave --subtree right_upper_arm"},
       run_play},
      {"pause",
       "Hold the clip where it is",
       rig_parameter(),
       {"pause humanoid"},
       [](Invocation& in) { return set_playing(in, false); }},
      {"resume",
       "Play on from where it paused",
       rig_parameter(),
       {"resume humanoid"},
       [](Invocation& in) { return set_playing(in, true); }},
      {"seek",
       "Go to a moment of the clip",
       rig_parameter() + Parameters{{"SECONDS", "On the clip's own time axis"}} +
           frame_rate_parameter(),
       {"seek humanoid 0.5"},
       run_seek},
      {"stop",
       "End playback, and show the stored pose",
       rig_parameter(),
       {"stop humanoid"},
       run_stop},
      {"playback",
       "Show what is playing, or change its speed, looping or layers",
       rig_parameter() + pace +
           Parameters{{"--once", "Stop looping"},
                      {"--unmute-pins", "Let the rig's pins act again"},
                      {"--no-layers", "Remove the layers"}} +
           layer_parameters(),
       {"playback humanoid", "playback humanoid --speed -0.5"},
       run_playback},
  };
}

}  // namespace rigcast::cli
