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
#include "state/clips.h"

namespace rigcast::rpc {
namespace {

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
    response.mutable_warnings()->Assign(imported.warnings.begin(), imported.warnings.end());

    receipt = registry.change(command, v1::CHANGE_KIND_CLIP, [&](const state::Snapshot& now) {
      state::Draft draft = state::draft_clip(
          registry, now, formats::further_clip(imported.rig, now.skeleton(), name),
          request.replace(), "add", *response.mutable_clip(), std::move(imported.blobs));
      draft.reply = response.SerializeAsString();
      return draft;
    });
  }
  response = state::response_of<v1::AddClipResponse>(*receipt);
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
                  v1::ClipInfo info = state::describe(clips[index]);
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
