#include <string>

#include "server/api/handlers/handlers.h"
#include "server/live/live_rig.h"

namespace rigcast::api {
namespace {

template <class Response>
void control_playback(const Call& call, const std::string& rig, Response& response,
                      const state::LiveRig::Control& change) {
  call.registry().with_rig(rig, [&](state::LiveRig& live) {
    const auto after = live.control(change);
    state::stamp(*after, response);
    if constexpr (requires { response.playback(); }) {
      *response.mutable_playback() = *after->playback;
    }
  });
}

}  // namespace

void play(const Call& call, const v1::PlayRequest& request, v1::PlayResponse& response) {
  control_playback(call, request.rig(), response,
                   [&](state::Player& player, const state::Snapshot& now) {
                     player.play(request, now.skeleton(), *now.pose);
                   });
}

void update_playback(const Call& call, const v1::UpdatePlaybackRequest& request,
                     v1::UpdatePlaybackResponse& response) {
  control_playback(call, request.rig(), response,
                   [&](state::Player& player, const state::Snapshot& now) {
                     player.update(request, now.skeleton());
                   });
}

void stop_playback(const Call& call, const v1::StopPlaybackRequest& request,
                   v1::StopPlaybackResponse& response) {
  control_playback(call, request.rig(), response,
                   [](state::Player& player, const state::Snapshot&) { player.stop(); });
}

void get_playback(const Call& /*call*/, const state::Snapshot& now,
                  const v1::GetPlaybackRequest& /*request*/, v1::GetPlaybackResponse& response) {
  state::stamp(now, response);
  if (now.playback) *response.mutable_playback() = *now.playback;
  if (now.recording) *response.mutable_recording() = *now.recording;
}

}  // namespace rigcast::api
