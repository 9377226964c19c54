#pragma once

#include <string>

#include "rigcast/v1/authoring_service.pb.h"
#include "server/live/registry.h"

// Durable changes to a rig's clips. authoring_service.proto says what each does.
namespace rigcast::state {

v1::ClipInfo describe(const SkeletonClip& clip);

// The change that adds a clip, with what the clip has become in `info`. `verb` is for the history.
Draft draft_clip(Registry& registry, const Snapshot& now, const Clip& clip, bool replace,
                 std::string_view verb, v1::ClipInfo& info);
Draft draft_clip(Registry& registry, const Snapshot& now, const std::string& name, Motion motion,
                 bool replace, std::string_view verb, v1::ClipInfo& info);

template <class Response>
Response response_of(const Receipt& receipt) {
  Response response;
  response.ParseFromString(receipt.reply());
  response.set_revision(receipt.rig().revision());
  return response;
}

// Makes the change that `compute(now, response)` drafts. The response is kept for a retry.
template <class Response, class Work>
Response change_clips(Registry& registry, const Command& command, Work compute) {
  return response_of<Response>(
      registry.change(command, v1::CHANGE_KIND_CLIP, [&](const Snapshot& now) {
        Response response;
        Draft draft = compute(now, response);
        draft.reply = response.SerializeAsString();
        return draft;
      }));
}

v1::CreateClipResponse create_clip(Registry& registry, const v1::CreateClipRequest& request,
                                   const std::string& user);
v1::EditClipResponse edit_clip(Registry& registry, const v1::EditClipRequest& request,
                               const std::string& user);
v1::DeleteClipResponse delete_clip(Registry& registry, const v1::DeleteClipRequest& request,
                                   const std::string& user);

v1::Recording start_recording(Registry& registry, const v1::StartRecordingRequest& request,
                              const std::string& user);
v1::StopRecordingResponse stop_recording(Registry& registry,
                                         const v1::StopRecordingRequest& request,
                                         const std::string& user);

}  // namespace rigcast::state
