#include <memory>
#include <vector>

#include "animation/keys.h"
#include "rigcast/v1/authoring_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "state/baking.h"
#include "state/clips.h"

namespace rigcast::rpc {
namespace {

void write_keys_page(const state::Snapshot& now, const v1::ListKeysRequest& request,
                     v1::ListKeysResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  const JointNames joints(request.joints().begin(), request.joints().end());
  require_keyable(skeleton, joints);
  const std::vector<double> times_s =
      key_times_s(motion_of(skeleton.clips[skeleton.clip_index.at(request.clip())]), joints);
  fill_page(request, response, now.stored.structure->hash, times_s.size(),
            [&](std::size_t index, Page& page) {
              if (!page.admit(sizeof(double))) return false;
              response.add_times(times_s[index]);
              return true;
            });
}

class AuthoringHandlers final : public Handlers<v1::AuthoringService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status CreateClip(grpc::ServerContext* context, const v1::CreateClipRequest* request,
                          v1::CreateClipResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::create_clip(registry(), *request, call.user());
    });
  }

  grpc::Status EditClip(grpc::ServerContext* context, const v1::EditClipRequest* request,
                        v1::EditClipResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::edit_clip(registry(), *request, call.user());
    });
  }

  grpc::Status DeleteClip(grpc::ServerContext* context, const v1::DeleteClipRequest* request,
                          v1::DeleteClipResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::delete_clip(registry(), *request, call.user());
    });
  }

  grpc::Status ListKeys(grpc::ServerContext* context, const v1::ListKeysRequest* request,
                        v1::ListKeysResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      write_keys_page(now, *request, *response);
    });
  }

  grpc::Status StartRecording(grpc::ServerContext* context,
                              const v1::StartRecordingRequest* request,
                              v1::StartRecordingResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response->mutable_recording() = state::start_recording(registry(), *request, call.user());
    });
  }

  grpc::Status StopRecording(grpc::ServerContext* context, const v1::StopRecordingRequest* request,
                             v1::StopRecordingResponse* response) override {
    return serve(context, __func__, [&](const Call& call) {
      *response = state::stop_recording(registry(), *request, call.user());
    });
  }

  grpc::Status BakeClip(grpc::ServerContext* context, const v1::BakeClipRequest* request,
                        grpc::ServerWriter<v1::BakeClipResponse>* writer) override {
    return serve(context, __func__, [&](const Call& call) {
      const auto report = [&](const v1::BakeClipResponse& progress) { writer->Write(progress); };
      report(state::bake_clip(registry(), *request, call.user(), report, call.cancelled()));
    });
  }
};

}  // namespace

Service authoring_service(const Backend& backend) {
  return {v1::AuthoringService::service_full_name(), std::make_unique<AuthoringHandlers>(backend)};
}

}  // namespace rigcast::rpc
