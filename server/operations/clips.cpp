#include "server/operations/clips.h"

#include <algorithm>
#include <utility>

#include "common/animation/keys.h"
#include "common/base/error.h"
#include "common/model/validate.h"
#include "common/wire/rig.h"
#include "server/live/live_rig.h"
#include "server/operations/clip_edits.h"
#include "server/operations/rigs.h"
#include "server/rigs/clip_names.h"

namespace rigcast::state {
namespace {

Clip clip_of(std::string name, Motion motion) {
  return {std::move(name), {.data = std::make_shared<const Motion>(std::move(motion))}};
}

// `place` is that of the clip to replace, or -1.
Draft draft_clip_at(Registry& registry, const Snapshot& now, int place, const Clip& clip,
                    std::string summary, v1::ClipInfo& info) {
  Rig rig = *now.skeleton().rig;
  (place < 0 ? rig.graph.clips.emplace_back() : rig.graph.clips[place]) = clip;
  Draft draft = draft_structure(registry, now, std::move(rig), {}, std::move(summary));
  const Skeleton& skeleton = draft.contents.skeleton();
  info = describe(skeleton.clips[skeleton.clip_index.at(clip.name)]);
  return draft;
}

Clip read_new_clip(const Skeleton& skeleton, const v1::CreateClipRequest& request) {
  if (request.copy_of().empty()) {
    v1::Clip clip;
    clip.set_name(request.name());
    clip.set_hash(request.hash());
    *clip.mutable_tracks() = request.tracks();
    return wire::read(clip);
  }
  if (!request.tracks().empty() || !request.hash().empty()) {
    refuse("a copy of a clip takes no tracks or hash of its own");
  }
  return clip_of(request.name(),
                 motion_of(skeleton.clips[skeleton.clip_index.at(request.copy_of())]));
}

Draft draft_clip_edits(Registry& registry, const Snapshot& now, const v1::EditClipRequest& request,
                       v1::ClipInfo& info) {
  if (request.edits().empty()) refuse("the list of edits is empty");
  if (std::cmp_greater(request.edits_size(), kMaxClipEdits)) {
    refuse("the list has {} edits; the limit is {}", request.edits_size(), kMaxClipEdits);
  }
  const int place = own_clip(now.skeleton(), request.clip());
  std::string name = request.clip();
  Motion motion = motion_of(now.skeleton().clips[place]);
  std::vector<std::string> steps;
  in_context("clip", request.clip(), [&] {
    for (const v1::ClipEdit& edit : request.edits()) {
      steps.push_back(apply_clip_edit(edit, now, registry.solvers(), name, motion));
    }
  });
  in_context("clip", request.clip(), [&] { validate(motion); });
  if (name != request.clip()) require_clip_name(now.skeleton(), name, false);
  return draft_clip_at(registry, now, place, clip_of(name, std::move(motion)),
                       fmt::format("clip {}: {}", request.clip(), brief_list(steps)), info);
}

}  // namespace

v1::ClipInfo describe(const SkeletonClip& clip) {
  const Motion& motion = *clip.source->motion.data;
  const Range span_s = time_span_s(motion);
  v1::ClipInfo info;
  info.set_name(clip.name);
  info.set_hash(clip.source->motion.hash);
  info.set_start_time(span_s.lower);
  info.set_end_time(span_s.upper);
  info.set_track_count(motion.tracks.size());
  for_each_track(motion, [&](const Track& track) {
    info.set_key_count(info.key_count() + track.times_s.size());
  });
  info.set_pin_count(motion.pins.size());
  info.set_shape_track_count(motion.shapes.size());
  return info;
}

Draft draft_clip(Registry& registry, const Snapshot& now, const Clip& clip, bool replace,
                 std::string_view verb, v1::ClipInfo& info) {
  require_clip_name(now.skeleton(), clip.name, replace);
  return draft_clip_at(registry, now, now.skeleton().clip_index.find(clip.name), clip,
                       fmt::format("{} clip {}", verb, clip.name), info);
}

Draft draft_clip(Registry& registry, const Snapshot& now, const std::string& name, Motion motion,
                 bool replace, std::string_view verb, v1::ClipInfo& info) {
  return draft_clip(registry, now, clip_of(name, std::move(motion)), replace, verb, info);
}

v1::CreateClipResponse create_clip(Registry& registry, const v1::CreateClipRequest& request,
                                   const std::string& user) {
  return change_clips<v1::CreateClipResponse>(
      registry, command_of(request, user), [&](const Snapshot& now, auto& response) {
        return draft_clip(registry, now, read_new_clip(now.skeleton(), request), request.replace(),
                          "create", *response.mutable_clip());
      });
}

v1::EditClipResponse edit_clip(Registry& registry, const v1::EditClipRequest& request,
                               const std::string& user) {
  return change_clips<v1::EditClipResponse>(
      registry, command_of(request, user), [&](const Snapshot& now, auto& response) {
        return draft_clip_edits(registry, now, request, *response.mutable_clip());
      });
}

v1::DeleteClipResponse delete_clip(Registry& registry, const v1::DeleteClipRequest& request,
                                   const std::string& user) {
  return change_clips<v1::DeleteClipResponse>(
      registry, command_of(request, user), [&](const Snapshot& now, auto& /*response*/) {
        Rig rig = *now.skeleton().rig;
        rig.graph.clips.erase(rig.graph.clips.begin() + own_clip(now.skeleton(), request.clip()));
        return draft_structure(registry, now, std::move(rig), {}, "delete clip " + request.clip());
      });
}

v1::Recording start_recording(Registry& registry, const v1::StartRecordingRequest& request,
                              const std::string& user) {
  v1::Recording recording;
  registry.with_rig(request.rig(),
                    [&](LiveRig& rig) { recording = rig.start_recording(request, user); });
  return recording;
}

v1::StopRecordingResponse stop_recording(Registry& registry,
                                         const v1::StopRecordingRequest& request,
                                         const std::string& user) {
  const auto finish = [&](const Snapshot& now, Recorder& recorder) -> std::optional<Draft> {
    if (request.discard()) return std::nullopt;
    const std::string& started_as = now.recording->clip();
    const std::string& name = request.name().empty() ? started_as : request.name();
    v1::StopRecordingResponse response;
    response.set_truncated(now.recording->full());
    for (const std::string& warning : recorder.warnings()) response.add_warnings(warning);
    Draft draft = draft_clip(registry, now, name, recorder.motion(registry.now()),
                             recorder.may_replace() && name == started_as, "record",
                             *response.mutable_clip());
    draft.reply = response.SerializeAsString();
    return draft;
  };
  Receipt receipt;
  registry.with_rig(request.rig(), [&](LiveRig& rig) {
    receipt = rig.stop_recording(command_of(request, user), finish);
  });
  return response_of<v1::StopRecordingResponse>(receipt);
}

}  // namespace rigcast::state
