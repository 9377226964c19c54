#include <string>
#include <utility>
#include <vector>

#include <optional>
#include "common/formats/import_clip.h"
#include "common/humanoid/retarget.h"
#include "common/model/validate.h"
#include "server/api/handlers/handlers.h"
#include "server/api/importing.h"
#include "server/api/paging.h"
#include "server/operations/clips.h"

namespace rigcast::api {
namespace {

std::string name_to_give(const v1::AddClipRequest& request) {
  if (!request.name().empty()) return request.name();
  if (!request.source_clip().empty()) return request.source_clip();
  return request.file().empty() ? request.source_rig() : default_name(request.file());
}

// With all its assets. Nothing if more files are needed, which the response then asks for.
std::optional<Rig> read_source(const Call& call, const v1::AddClipRequest& request,
                               const Skeleton& host, v1::AddClipResponse& response) {
  if (!request.source_rig().empty()) {
    if (!request.file().empty() || !request.files().empty())
      refuse("give a file or a source_rig, not both");
    return *call.registry().snapshot(request.source_rig())->skeleton().rig;
  }
  journal::AssetStore& assets = call.registry().assets();
  importer::Result imported =
      run_import(assets, call, request.files(), {}, [&](const auto& upload, const auto& options) {
        return importer::import_clip(upload, request.file(), *host.rig, options);
      });
  if (!imported.needed.empty()) {
    write_needed(imported, *response.mutable_needed_files());
    return std::nullopt;
  }
  response.mutable_warnings()->Assign(imported.warnings.begin(), imported.warnings.end());
  wire::AssetCache().attach(imported.rig, [&](const std::string& hash) {
    return imported.blobs.contains(hash) ? imported.blobs.at(hash) : assets.asset(hash);
  });
  return std::move(imported.rig);
}

formats::FittedClip retargeted(const Call& call, Rig source, const std::string& clip,
                               const state::Structure& target) {
  const humanoid::Body& body = target.humanoid->body();
  if (source.graph.nodes.empty())
    refuse("the file has no skeleton to retarget from; leave out --retarget");
  const Skeleton skeleton = compile(std::move(source));
  const humanoid::Recognition found = humanoid::recognise(skeleton);
  PlayedClips played(skeleton);
  humanoid::RetargetedClip result = humanoid::retarget_clip(
      humanoid::require_body(found, "the source"),
      played.named(formats::chosen_clip(skeleton, clip).name), body, call.cancelled());
  return {std::move(result.motion), std::move(result.warnings)};
}

}  // namespace

void list_clips(const Call& /*call*/, const state::Snapshot& now,
                const v1::ListClipsRequest& request, v1::ListClipsResponse& response) {
  const std::vector<SkeletonClip>& clips = now.skeleton().clips;
  fill_page(request, response, now.stored.structure->hash, clips.size(),
            [&](std::size_t index, Page& page) {
              v1::ClipInfo info = state::describe(clips[index]);
              if (!page.admit(info.ByteSizeLong())) return false;
              *response.add_clips() = std::move(info);
              return true;
            });
}

void add_clip(const Call& call, const v1::AddClipRequest& request, v1::AddClipResponse& response) {
  state::Registry& registry = call.registry();
  const state::Command command = state::command_of(request, call.user());
  if (const auto earlier = registry.archive().recall(command, v1::CHANGE_KIND_CLIP)) {
    response = state::response_of<v1::AddClipResponse>(*earlier);
    return;
  }
  const auto host = registry.snapshot(request.rig());
  const std::string name = name_to_give(request);
  require_name(name, "clip");
  std::optional<Rig> source = read_source(call, request, host->skeleton(), response);
  if (!source) return;
  // It is worked out on a snapshot, so that the rig stays free meanwhile.
  formats::FittedClip fitted = in_context("rig", request.rig(), [&] {
    return request.retarget() ? retargeted(call, std::move(*source), request.source_clip(),
                                           *host->stored.structure)
                              : formats::fit_clip(*source, request.source_clip(), host->skeleton());
  });
  response.mutable_warnings()->Add(fitted.warnings.begin(), fitted.warnings.end());
  response = state::change_clips<v1::AddClipResponse>(
      registry, command, [&](const state::Snapshot& now, auto& reply) {
        reply = response;
        return state::draft_clip(registry, now, name, std::move(fitted.motion), request.replace(),
                                 request.retarget() ? "retarget" : "add", *reply.mutable_clip());
      });
}

}  // namespace rigcast::api
