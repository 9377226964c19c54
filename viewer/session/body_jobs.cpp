#include "viewer/session/body_jobs.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/baking.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"

namespace rigcast::viewer {
namespace {

v1::ListClipsResponse clips_of(const client::Client& client, const std::string& rig,
                               const client::CallOptions& options) {
  return client.call_paged<v1::ListClipsResponse>(request_for<v1::ListClipsRequest>(rig), options);
}

// "walk", or "walk 2" if that is taken.
std::string free_name(const v1::ListClipsResponse& taken, const std::string& wanted) {
  std::string name = wanted;
  for (int count = 2; std::ranges::count(taken.clips(), name, &v1::ClipInfo::name) > 0; ++count) {
    name = fmt::format("{} {}", wanted, count);
  }
  return name;
}

void play(const client::Client& client, const std::string& rig, const std::string& clip,
          const client::CallOptions& options) {
  auto request = request_for<v1::PlayRequest>(rig);
  request.set_clip(clip);
  client.call<v1::PlayResponse>(request, options);
}

}  // namespace

Session::Job mirror_job(const std::string& rig, v1::Mirroring mirroring,
                        const std::string& subtree) {
  return [=](const client::Client& client, const client::CallOptions& options) {
    auto request = request_for<v1::MirrorPoseRequest>(rig);
    request.set_mirroring(mirroring);
    request.set_subtree(subtree);
    return with_warnings("Mirrored",
                         client.call<v1::MirrorPoseResponse>(request, options).warnings());
  };
}

Session::Job take_pose_job(const std::string& rig, const std::string& source) {
  return [=](const client::Client& client, const client::CallOptions& options) {
    v1::ApplyRetargetedPoseRequest request;
    request.mutable_pose()->set_rig(rig);
    request.mutable_pose()->set_source_rig(source);
    return with_warnings("Took the pose of " + source,
                         client.call<v1::ApplyRetargetedPoseResponse>(request, options).warnings());
  };
}

Session::Job take_clip_job(const std::string& rig, const std::string& source) {
  return [=](const client::Client& client, const client::CallOptions& options) {
    const v1::ListClipsResponse theirs = clips_of(client, source, options);
    if (theirs.clips().empty()) return source + " has no clips";
    const auto playing =
        client.call<v1::GetPlaybackResponse>(request_for<v1::GetPlaybackRequest>(source), options);
    auto request = request_for<v1::AddClipRequest>(rig);
    request.set_retarget(true);
    request.set_source_rig(source);
    request.set_source_clip(playing.has_playback() ? playing.playback().clip()
                                                   : theirs.clips(0).name());
    request.set_name(free_name(clips_of(client, rig, options),
                               theirs.clips_size() > 1 ? request.source_clip() : source));
    const auto reply = client.call<v1::AddClipResponse>(request, options);
    play(client, rig, request.name(), options);
    return with_warnings("Added the clip " + request.name(), reply.warnings());
  };
}

Session::Job lock_feet_job(const std::string& rig, const std::string& clip) {
  return [=](const client::Client& client, const client::CallOptions& options) {
    auto request = request_for<v1::BakeClipRequest>(rig);
    request.set_name(free_name(clips_of(client, rig, options), clip + " planted"));
    request.mutable_clip()->set_clip(clip);
    request.mutable_clip()->set_lock_feet(true);
    const v1::BakeClipResponse reply = client::bake_clip(client, request, {}, options);
    play(client, rig, request.name(), options);
    return with_warnings(
        fmt::format("Locked {} contacts in the clip {}", reply.foot_contacts(), request.name()),
        reply.warnings());
  };
}

}  // namespace rigcast::viewer
