#include <memory>

#include "rigcast/v1/playback_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/services.h"
#include "state/live_rig.h"

namespace rigcast::rpc {
namespace {

class PlaybackHandlers final : public Handlers<v1::PlaybackService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status Play(grpc::ServerContext* context, const v1::PlayRequest* request,
                    v1::PlayResponse* response) override {
    return control(context, __func__, request->rig(), *response,
                   [&](state::Player& player, const state::Snapshot& now) {
                     player.play(*request, now.skeleton(), *now.pose);
                   });
  }

  grpc::Status UpdatePlayback(grpc::ServerContext* context,
                              const v1::UpdatePlaybackRequest* request,
                              v1::UpdatePlaybackResponse* response) override {
    return control(context, __func__, request->rig(), *response,
                   [&](state::Player& player, const state::Snapshot& now) {
                     player.update(*request, now.skeleton());
                   });
  }

  grpc::Status StopPlayback(grpc::ServerContext* context, const v1::StopPlaybackRequest* request,
                            v1::StopPlaybackResponse* response) override {
    return control(context, __func__, request->rig(), *response,
                   [](state::Player& player, const state::Snapshot&) { player.stop(); });
  }

  grpc::Status GetPlayback(grpc::ServerContext* context, const v1::GetPlaybackRequest* request,
                           v1::GetPlaybackResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      state::stamp(now, *response);
      if (now.playback) *response->mutable_playback() = *now.playback;
      if (now.recording) *response->mutable_recording() = *now.recording;
    });
  }

 private:
  template <class Response>
  grpc::Status control(grpc::ServerContext* context, std::string_view method,
                       const std::string& rig, Response& response,
                       const state::LiveRig::Control& change) const {
    return serve(context, method, [&](const Call&) {
      registry().with_rig(rig, [&](state::LiveRig& live) {
        const auto after = live.control(change);
        state::stamp(*after, response);
        if constexpr (requires { response.playback(); }) {
          *response.mutable_playback() = *after->playback;
        }
      });
    });
  }
};

}  // namespace

Service playback_service(const Backend& backend) {
  return {v1::PlaybackService::service_full_name(), std::make_unique<PlaybackHandlers>(backend)};
}

}  // namespace rigcast::rpc
