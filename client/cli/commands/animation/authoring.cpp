#include <fmt/format.h>

#include <algorithm>
#include "client/cli/flags/animation.h"
#include "common/base/error.h"
#include "rigcast/v1/authoring_service.pb.h"

namespace rigcast::cli {
namespace {

template <class Message>
void read_joint_flags(const Invocation& in, Message& message) {
  for (const std::string& joint : in.texts("--joint")) message.add_joints(joint);
}

int send_clip_edit(Invocation& in, const v1::ClipEdit& edit, const std::string& verb) {
  auto request = in.request<v1::EditClipRequest>();
  request.set_clip(in.text("CLIP"));
  *request.add_edits() = edit;
  return report_clip(in, in.client().call<v1::EditClipResponse>(request), verb);
}

int run_clip_create(Invocation& in) {
  auto request = in.request<v1::CreateClipRequest>();
  request.set_name(in.text("CLIP"));
  request.set_copy_of(in.text("--copy"));
  request.set_replace(in.has("--replace"));
  return report_clip(in, in.client().call<v1::CreateClipResponse>(request), "created");
}

int run_clip_rename(Invocation& in) {
  v1::ClipEdit edit;
  edit.set_rename(in.text("NAME"));
  return send_clip_edit(in, edit, "renamed it to");
}

int run_clip_trim(Invocation& in) {
  v1::ClipEdit edit;
  v1::ClipEdit::Trim& trim = *edit.mutable_trim();
  if (in.has("--from")) trim.set_start(read_time_s(in, "--from"));
  if (in.has("--to")) trim.set_end(read_time_s(in, "--to"));
  trim.set_keep_times(in.has("--keep-times"));
  return send_clip_edit(in, edit, "trimmed");
}

int run_clip_delete(Invocation& in) {
  auto request = in.request<v1::DeleteClipRequest>();
  request.set_clip(in.text("CLIP"));
  const auto reply = in.client().call<v1::DeleteClipResponse>(request);
  return report_change(in, reply, fmt::format("deleted clip '{}'", request.clip()),
                       reply.revision());
}

int run_key_list(Invocation& in) {
  auto request = in.request<v1::ListKeysRequest>();
  request.set_clip(in.text("CLIP"));
  read_joint_flags(in, request);
  const auto reply = in.client().call_paged<v1::ListKeysResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    for (const double time_s : reply.times()) print_line(show(time_s));
  }
  return 0;
}

v1::Interpolation read_interpolation(const Invocation& in) {
  in.exclude("--step", {"--linear", "--smooth"});
  in.exclude("--linear", {"--smooth"});
  if (in.has("--step")) return v1::INTERPOLATION_STEP;
  if (in.has("--linear")) return v1::INTERPOLATION_LINEAR;
  return in.has("--smooth") ? v1::INTERPOLATION_SMOOTH : v1::INTERPOLATION_UNSPECIFIED;
}

int run_key_set(Invocation& in) {
  v1::ClipEdit edit;
  v1::ClipEdit::SetKeys& keys = *edit.mutable_set_keys();
  keys.set_time(read_time_s(in, "SECONDS"));
  read_joint_flags(in, keys);
  keys.set_interpolation(read_interpolation(in));
  keys.set_hold_pins(in.has("--hold-pins"));
  return send_clip_edit(in, edit, "keyed");
}

int run_key_ease(Invocation& in) {
  v1::ClipEdit edit;
  v1::ClipEdit::SetInterpolation& change = *edit.mutable_set_interpolation();
  change.set_interpolation(read_interpolation(in));
  if (change.interpolation() == v1::INTERPOLATION_UNSPECIFIED)
    refuse("give --step, --linear or --smooth");
  read_joint_flags(in, change);
  return send_clip_edit(in, edit, "changed");
}

// The key's own time, of which the typed one may be a rounding.
double find_key_s(Invocation& in, double typed_s) {
  constexpr double kSameKeyS = 1e-4;
  auto request = in.request<v1::ListKeysRequest>();
  request.set_clip(in.text("CLIP"));
  const auto reply = in.client().call_paged<v1::ListKeysResponse>(request);
  const auto key = std::ranges::lower_bound(reply.times(), typed_s - kSameKeyS);
  return key != reply.times().end() && *key <= typed_s + kSameKeyS ? *key : typed_s;
}

int run_key_copy(Invocation& in) {
  v1::ClipEdit edit;
  v1::ClipEdit::ShiftKeys& keys = *edit.mutable_shift_keys();
  keys.add_times(find_key_s(in, read_time_s(in, "SECONDS")));
  keys.set_shift(read_time_s(in, "TO") - keys.times(0));
  keys.set_copy(true);
  read_joint_flags(in, keys);
  return send_clip_edit(in, edit, "copied keys of");
}

int run_key_move(Invocation& in) {
  v1::ClipEdit edit;
  edit.mutable_move_keys()->set_time(read_time_s(in, "SECONDS"));
  edit.mutable_move_keys()->set_new_time(read_time_s(in, "TO"));
  read_joint_flags(in, *edit.mutable_move_keys());
  return send_clip_edit(in, edit, "moved keys of");
}

int run_key_delete(Invocation& in) {
  v1::ClipEdit edit;
  edit.mutable_delete_keys()->set_time(read_time_s(in, "SECONDS"));
  if (in.has("--to")) edit.mutable_delete_keys()->set_end(read_time_s(in, "--to"));
  read_joint_flags(in, *edit.mutable_delete_keys());
  return send_clip_edit(in, edit, "deleted keys of");
}

int run_record_start(Invocation& in) {
  auto request = in.request<v1::StartRecordingRequest>();
  request.set_name(in.text("CLIP"));
  request.set_replace(in.has("--replace"));
  read_joint_flags(in, request);
  const auto reply = in.client().call<v1::StartRecordingResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    print_line(fmt::format("recording '{}'; end it with 'rigcast record stop'", request.name()));
  }
  return 0;
}

int run_record_stop(Invocation& in) {
  auto request = in.request<v1::StopRecordingRequest>();
  request.set_discard(in.has("--discard"));
  request.set_name(in.text("--name"));
  const auto reply = in.client().call<v1::StopRecordingResponse>(request);
  if (reply.truncated()) print_note("warning: the recording reached its size limit and ends there");
  print_warnings(reply.warnings());
  if (reply.has_clip()) return report_clip(in, reply, "recorded");
  return report_change(in, reply, "discarded the recording", reply.revision());
}

Parameters joint_flag() { return {{"--joint NAME...", "Only this joint; may be repeated"}}; }
Parameters replace_clip_flag() { return {{"--replace", "Replace a clip of that name"}}; }

}  // namespace

Commands clip_editing_commands() {
  const Parameters clip = clip_parameters() + change_parameters();
  return {
      {"clip create",
       "Make an empty clip, or a copy of one",
       clip + replace_clip_flag() + Parameters{{"--copy CLIP", "The clip to copy"}},
       {"clip create arm pick", "clip create humanoid stroll --copy walk"},
       run_clip_create},
      {"clip rename",
       "Rename a clip",
       clip + Parameters{{"NAME", "The new name"}},
       {"clip rename dancer 0 waltz"},
       run_clip_rename},
      {"clip trim",
       "Keep a stretch of a clip",
       clip + frame_rate_parameter() +
           Parameters{{"--from SECONDS", "Default: its start"},
                      {"--to SECONDS", "Default: its end"},
                      {"--keep-times", "Default: the stretch is moved to start at 0"}},
       {"clip trim dancer waltz --from 1 --to 4.5"},
       run_clip_trim},
      {"clip delete", "Delete a clip", clip, {"clip delete arm pick"}, run_clip_delete},
  };
}

Commands key_commands() {
  const Parameters keys = clip_parameters() + Parameters{{"SECONDS", "The keys' time"}} +
                          joint_flag() + frame_rate_parameter() + change_parameters();
  const Parameters interpolation{
      {"--step", "Make the tracks hold each key until the next"},
      {"--linear", "Make them go straight from key to key, as new ones do"},
      {"--smooth", "Make them ease through their keys"}};
  return {
      {"key", "Set, move and delete a clip's keys", {}, {"key set arm pick 0"}},
      {"key list",
       "List the times of a clip's keys",
       clip_parameters() + joint_flag(),
       {"key list arm pick"},
       run_key_list},
      {"key set",
       "Key the pose that is showing",
       keys + interpolation +
           Parameters{{"--hold-pins",
                       "Put the rig's pins into the clip, between the keys that they hold at"}},
       {"key set arm pick 1.5 --smooth", "key set arm pick 2 --joint grip --step"},
       run_key_set},
      {"key move",
       "Move the keys at one time to another",
       keys + Parameters{{"TO", "The new time, in seconds"}},
       {"key move arm pick 1.5 1.2"},
       run_key_move},
      {"key copy",
       "Copy the keys at one time to another",
       keys + Parameters{{"TO", "The new time, in seconds"}},
       {"key copy arm pick 0 60f"},
       run_key_copy},
      {"key ease",
       "Choose how tracks go from key to key",
       clip_parameters() + joint_flag() + interpolation + change_parameters(),
       {"key ease arm pick --smooth"},
       run_key_ease},
      {"key delete",
       "Delete the keys at a time",
       keys + Parameters{{"--to SECONDS", "Delete all up to this time too"}},
       {"key delete arm pick 1.2"},
       run_key_delete},
  };
}

Commands recording_commands() {
  return {
      {"record", "Record whatever happens to a rig into a clip", {}, {"record start arm take1"}},
      {"record start",
       "Start recording",
       clip_parameters() + joint_flag() + replace_clip_flag(),
       {"record start arm take1"},
       run_record_start},
      {"record stop",
       "Keep the recording as a clip",
       rig_parameter() + change_parameters() +
           Parameters{{"--discard", "Throw it away"},
                      {"--name NAME", "Give the clip another name"}},
       {"record stop arm"},
       run_record_stop},
  };
}

}  // namespace rigcast::cli
