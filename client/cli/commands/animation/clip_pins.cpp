#include <fmt/format.h>

#include <algorithm>

#include "client/cli/flags/animation.h"
#include "client/cli/flags/goals.h"
#include "client/transfer.h"
#include "common/base/error.h"
#include "rigcast/v1/authoring_service.pb.h"

namespace rigcast::cli {
namespace {

// A motion with only the pins of the clip that --clip names.
v1::Motion fetch_pins(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListClipsResponse>(in.request<v1::ListClipsRequest>());
  const auto clip = std::ranges::find(reply.clips(), in.text("--clip"), &v1::ClipInfo::name);
  if (clip == reply.clips().end())
    fail(ErrorCode::kNotFound, "rig '{}' has no clip '{}'", in.rig(), in.text("--clip"));
  v1::Motion motion;
  if (clip->pin_count() > 0 &&
      !motion.ParseFromString(client::download_asset(in.client(), clip->hash())))
    fail(ErrorCode::kUnavailable, "the server sent a clip that cannot be read");
  motion.clear_tracks();
  motion.clear_shapes();
  return motion;
}

v1::ClipPin read_clip_pin(Invocation& in) {
  const std::vector<v1::Goal> goals = read_goals(in);
  if (goals.empty()) refuse("name the node to pin");
  v1::Goal goal = goals[0];
  v1::ClipPin pin;
  pin.set_name(in.text("--name"));
  pin.set_node(goal.node());
  pin.set_relative_to(goal.relative_to());
  if (goal.has_pose()) {
    v1::PoseGoal& pose = *goal.mutable_pose();
    pin.set_allocated_position(pose.release_position());
    pin.set_allocated_rotation(pose.release_rotation());
    pin.set_allocated_point(pose.release_point());
    if (pose.ByteSizeLong() == 0) goal.clear_pose();
  }
  goal.clear_node();
  goal.clear_relative_to();
  if (goal.ByteSizeLong() > 0)
    refuse("a clip's pin takes only a position, a rotation, --point and --relative-to");
  if (in.has("--position-only") && (pin.has_position() || pin.has_rotation()))
    refuse("--position-only is for a pin without a target; give just --position");
  return pin;
}

}  // namespace

int add_clip_pin(Invocation& in) {
  in.exclude("--clip", {"--yielding", "--solve"});
  in.need("--clip", "--from");
  in.need("--clip", "--to");
  auto request = in.request<v1::EditClipRequest>();
  request.set_clip(in.text("--clip"));
  v1::ClipEdit::SetPin& edit = *request.add_edits()->mutable_set_pin();
  edit.set_position_only(in.has("--position-only"));
  v1::ClipPin& pin = *edit.mutable_pin() = read_clip_pin(in);
  pin.set_start(read_time_s(in, "--from"));
  pin.set_end(read_time_s(in, "--to"));
  if (in.has("--ease")) {
    pin.set_ease_in(read_time_s(in, "--ease"));
    pin.set_ease_out(pin.ease_in());
  }
  return report_clip(in, in.client().call<v1::EditClipResponse>(request),
                     fmt::format("pinned {} in", pin.node()));
}

int list_clip_pins(Invocation& in) {
  const v1::Motion motion = fetch_pins(in);
  if (in.json()) {
    print_json(motion);
    return 0;
  }
  Table table({"PIN", "NODE", "FROM", "TO"});
  for (const v1::ClipPin& pin : motion.pins())
    table.add({pin.name(), pin.node(), show(pin.start()), show(pin.end())});
  table.print();
  return 0;
}

int remove_clip_pins(Invocation& in) {
  auto request = in.request<v1::EditClipRequest>();
  request.set_clip(in.text("--clip"));
  for (const std::string& name : in.texts("NAME")) request.add_edits()->set_remove_pin(name);
  if (in.has("--all")) {
    const v1::Motion motion = fetch_pins(in);
    if (motion.pins().empty()) refuse("clip '{}' has no pins", request.clip());
    for (const v1::ClipPin& pin : motion.pins()) request.add_edits()->set_remove_pin(pin.name());
  }
  return report_clip(in, in.client().call<v1::EditClipResponse>(request),
                     fmt::format("removed {} from", plural(request.edits_size(), "pin")));
}

}  // namespace rigcast::cli
