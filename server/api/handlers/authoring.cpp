#include <vector>

#include "common/animation/keys.h"
#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/operations/baking.h"
#include "server/operations/clips.h"

namespace rigcast::api {

void create_clip(const Call& call, const v1::CreateClipRequest& request,
                 v1::CreateClipResponse& response) {
  response = state::create_clip(call.registry(), request, call.user());
}

void edit_clip(const Call& call, const v1::EditClipRequest& request,
               v1::EditClipResponse& response) {
  response = state::edit_clip(call.registry(), request, call.user());
}

void delete_clip(const Call& call, const v1::DeleteClipRequest& request,
                 v1::DeleteClipResponse& response) {
  response = state::delete_clip(call.registry(), request, call.user());
}

void list_keys(const Call& /*call*/, const state::Snapshot& now, const v1::ListKeysRequest& request,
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

void start_recording(const Call& call, const v1::StartRecordingRequest& request,
                     v1::StartRecordingResponse& response) {
  *response.mutable_recording() = state::start_recording(call.registry(), request, call.user());
}

void stop_recording(const Call& call, const v1::StopRecordingRequest& request,
                    v1::StopRecordingResponse& response) {
  response = state::stop_recording(call.registry(), request, call.user());
}

void bake_clip(const Call& call, const v1::BakeClipRequest& request,
               const Writer<v1::BakeClipResponse>& write) {
  write(state::bake_clip(call.registry(), request, call.user(), write, call.cancelled()));
}

}  // namespace rigcast::api
