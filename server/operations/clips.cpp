#include "state/clips.h"

#include <algorithm>
#include <utility>

#include "animation/keys.h"
#include "model/error.h"
#include "model/validate.h"
#include "state/live_rig.h"
#include "state/rigs.h"
#include "wire/geometry.h"
#include "wire/rig.h"

namespace rigcast::state {
namespace {

Clip clip_of(std::string name, Motion motion) {
  return {std::move(name), {.data = std::make_shared<const Motion>(std::move(motion))}};
}

// Its place among the clips of the rig's own graph, which compile() puts first.
int own_clip(const Skeleton& skeleton, const std::string& name) {
  const int index = skeleton.clip_index.at(name);
  if (index >= std::ssize(skeleton.rig->graph.clips)) {
    fail(ErrorCode::kFailedPrecondition,
         "clip '{}' comes with a part and cannot be changed; copy it to a clip of the rig's own",
         name);
  }
  return index;
}

// `place` is that of the clip to replace, or -1.
Draft draft_clip_at(Registry& registry, const Snapshot& now, int place, const Clip& clip,
                    std::string summary, v1::ClipInfo& info, wire::Blobs blobs = {}) {
  Rig rig = *now.skeleton().rig;
  (place < 0 ? rig.graph.clips.emplace_back() : rig.graph.clips[place]) = clip;
  Draft draft =
      draft_structure(registry, now, std::move(rig), std::move(blobs), std::move(summary));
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

template <class Message>
JointNames read_keyed_joints(const Skeleton& skeleton, const Message& message) {
  JointNames joints(message.joints().begin(), message.joints().end());
  require_keyable(skeleton, joints);
  return joints;
}

double read_time(double time_s) { return wire::read(time_s, "a time"); }

// Each of these returns its line for the history.
std::string edit_keys(const v1::ClipEdit::Trim& edit, Motion& motion) {
  const Range span_s = time_span_s(motion);
  const Range kept_s{edit.has_start() ? read_time(edit.start()) : span_s.lower,
                     edit.has_end() ? read_time(edit.end()) : span_s.upper};
  trim(motion, kept_s, edit.keep_times() ? 0 : -std::max(kept_s.lower, span_s.lower));
  return "trim";
}

std::string edit_keys(const v1::ClipEdit::SetKeys& edit, const Snapshot& now, Motion& motion) {
  std::optional<Interpolation> interpolation;
  if (edit.interpolation() != v1::INTERPOLATION_UNSPECIFIED) {
    interpolation = wire::read(edit.interpolation());
  }
  set_keys(motion, now.skeleton(), *now.pose, read_time(edit.time()),
           read_keyed_joints(now.skeleton(), edit), interpolation);
  return fmt::format("key {:g} s", edit.time());
}

std::string edit_keys(const v1::ClipEdit::MoveKeys& edit, const Snapshot& now, Motion& motion) {
  move_keys(motion, read_time(edit.time()), read_time(edit.new_time()),
            read_keyed_joints(now.skeleton(), edit));
  return fmt::format("move keys to {:g} s", edit.new_time());
}

std::string edit_keys(const v1::ClipEdit::DeleteKeys& edit, const Snapshot& now, Motion& motion) {
  delete_keys(motion,
              {read_time(edit.time()), read_time(edit.has_end() ? edit.end() : edit.time())},
              read_keyed_joints(now.skeleton(), edit));
  return "delete keys";
}

std::string apply_clip_edit(const v1::ClipEdit& edit, const Snapshot& now, std::string& name,
                            Motion& motion) {
  switch (edit.action_case()) {
    case v1::ClipEdit::kRename:
      name = edit.rename();
      return "rename to " + name;
    case v1::ClipEdit::kTrim:
      return edit_keys(edit.trim(), motion);
    case v1::ClipEdit::kSetKeys:
      return edit_keys(edit.set_keys(), now, motion);
    case v1::ClipEdit::kMoveKeys:
      return edit_keys(edit.move_keys(), now, motion);
    case v1::ClipEdit::kDeleteKeys:
      return edit_keys(edit.delete_keys(), now, motion);
    case v1::ClipEdit::ACTION_NOT_SET:
      break;
  }
  refuse("an edit needs an action, such as set_keys");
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
      steps.push_back(apply_clip_edit(edit, now, name, motion));
    }
  });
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
  for (const Track& track : motion.tracks)
    info.set_key_count(info.key_count() + track.times_s.size());
  return info;
}

void require_clip_name(const Skeleton& skeleton, const std::string& name, bool replace) {
  require_name(name, "clip");
  if (skeleton.clip_index.find(name) < 0) return;
  if (!replace) {
    fail(ErrorCode::kAlreadyExists,
         "there is already a clip '{}'; replace it or choose another name", name);
  }
  own_clip(skeleton, name);
}

Draft draft_clip(Registry& registry, const Snapshot& now, const Clip& clip, bool replace,
                 std::string_view verb, v1::ClipInfo& info, wire::Blobs blobs) {
  require_clip_name(now.skeleton(), clip.name, replace);
  return draft_clip_at(registry, now, now.skeleton().clip_index.find(clip.name), clip,
                       fmt::format("{} clip {}", verb, clip.name), info, std::move(blobs));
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
