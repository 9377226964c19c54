#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "formats/further_clip.h"
#include "model/validate.h"
#include "rigcast/v1/clip_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/importing.h"
#include "rpc/paging.h"
#include "rpc/services.h"
#include "state/rigs.h"

namespace rigcast::rpc {
namespace {

v1::ClipInfo clip_info(const SkeletonClip& clip) {
  v1::ClipInfo info;
  info.set_name(clip.name);
  info.set_hash(clip.source->motion.hash);
  if (const auto& motion = clip.source->motion.data) {
    const Range span_s = time_span_s(*motion);
    info.set_start_time(span_s.lower);
    info.set_end_time(span_s.upper);
    info.set_track_count(motion->tracks.size());
    for (const Track& track : motion->tracks) {
      info.set_key_count(info.key_count() + track.times_s.size());
    }
  }
  return info;
}

Rig rig_with_clip(Rig rig, Clip clip, bool replace) {
  std::vector<Clip>& clips = rig.graph.clips;
  const auto same = std::ranges::find(clips, clip.name, &Clip::name);
  if (same == clips.end()) {
    clips.push_back(std::move(clip));
  } else if (replace) {
    *same = std::move(clip);
  } else {
    fail(ErrorCode::kAlreadyExists,
         "there is already a clip '{}'; replace it or choose another name", clip.name);
  }
  return rig;
}

void add_clip(state::Registry& registry, const Call& call, const v1::AddClipRequest& request,
              v1::AddClipResponse& response) {
  const state::Command command = state::command_of(request, call.user());
  std::optional<state::Receipt> receipt = registry.archive().recall(command, v1::CHANGE_KIND_CLIP);
  if (!receipt) {
    const auto host = registry.snapshot(request.rig());
    const std::string name = request.name().empty() ? default_name(request.file()) : request.name();
    require_name(name, "clip");
    importer::Result imported = run_import(
        registry.assets(), call, request.files(), [&](const auto& upload, const auto& options) {
          return importer::import_clip(upload, request.file(), *host->skeleton().rig, options);
        });
    if (!imported.needed.empty()) return write_needed(imported, *response.mutable_needed_files());
    write_warnings(imported, *response.mutable_warnings());

    receipt = registry.change(command, v1::CHANGE_KIND_CLIP, [&](const state::Snapshot& now) {
      Rig rig = rig_with_clip(*now.skeleton().rig,
                              formats::further_clip(imported.rig, now.skeleton(), name),
                              request.replace());
      state::Draft draft = state::draft_structure(registry, now, std::move(rig),
                                                  std::move(imported.blobs), "add clip " + name);
      const Skeleton& skeleton = draft.contents.skeleton();
      *response.mutable_clip() = clip_info(skeleton.clips[skeleton.clip_index.at(name)]);
      draft.reply = response.SerializeAsString();
      return draft;
    });
  }
  response.ParseFromString(receipt->reply());
  response.set_revision(receipt->rig().revision());
}

class ClipHandlers final : public Handlers<v1::ClipService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status ListClips(grpc::ServerContext* context, const v1::ListClipsRequest* request,
                         v1::ListClipsResponse* response) override {
    return read(context, __func__, request->rig(), [&](const state::Snapshot& now, const Call&) {
      const std::vector<SkeletonClip>& clips = now.skeleton().clips;
      fill_page(*request, *response, now.stored.structure->hash, clips.size(),
                [&](std::size_t index, Page& page) {
                  v1::ClipInfo info = clip_info(clips[index]);
                  if (!page.admit(info.ByteSizeLong())) return false;
                  *response->add_clips() = std::move(info);
                  return true;
                });
    });
  }

  grpc::Status AddClip(grpc::ServerContext* context, const v1::AddClipRequest* request,
                       v1::AddClipResponse* response) override {
    return serve(context, __func__,
                 [&](const Call& call) { add_clip(registry(), call, *request, *response); });
  }
};

}  // namespace

Service clip_service(const Backend& backend) {
  return {v1::ClipService::service_full_name(), std::make_unique<ClipHandlers>(backend)};
}

}  // namespace rigcast::rpc
