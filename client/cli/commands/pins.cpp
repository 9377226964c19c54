#include "client/cli/command.h"
#include "client/cli/flags/animation.h"
#include "client/cli/flags/goals.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::cli {
namespace {

int run_pin_list(Invocation& in) {
  if (in.has("--clip")) return list_clip_pins(in);
  const auto reply =
      in.client().call_paged<v1::ListPinsResponse>(in.request<v1::ListPinsRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"PIN", "GOAL", "RANK", "USER"});
  for (const v1::Pin& pin : reply.pins()) {
    table.add({pin.name(), show_goal(pin.goal(), in.angle_unit_rad()),
               pin.yielding() ? "yielding" : "firm", pin.user()});
  }
  table.print();
  return 0;
}

void hold_in_place(Invocation& in, v1::Goal& goal) {
  auto request = in.request<v1::ComputeFkRequest>();
  request.add_nodes(goal.node());
  request.set_relative_to(goal.relative_to());
  *request.mutable_point() = goal.pose().point();
  const auto reply = in.client().call<v1::ComputeFkResponse>(request);
  const v1::Frame& frame = reply.frames().at(goal.node());
  *goal.mutable_pose()->mutable_position() = frame.position();
  if (!in.has("--position-only")) *goal.mutable_pose()->mutable_rotation() = frame.rotation();
}

int run_pin_add(Invocation& in) {
  if (in.has("--clip")) return add_clip_pin(in);
  for (const char* flag : {"--from", "--to", "--ease"}) in.need(flag, "--clip");
  std::vector<v1::Goal> goals = read_goals(in);
  if (goals.empty()) refuse("name the node to pin, as in 'rigcast pin add arm tool'");
  if (target_shape(goals[0]).width() == 0) {
    hold_in_place(in, goals[0]);
  } else if (in.has("--position-only")) {
    refuse("--position-only is for a pin without a target; give just --position");
  }
  auto request = in.request<v1::UpdatePinsRequest>();
  v1::Pin& pin = *request.add_set();
  pin.set_name(in.text("--name"));
  pin.set_yielding(in.has("--yielding"));
  *pin.mutable_goal() = goals[0];
  request.set_solve(in.has("--solve"));
  const auto reply = in.client().call<v1::UpdatePinsResponse>(request);
  return report_change(in, reply, "pinned " + show_goal(pin.goal(), in.angle_unit_rad()),
                       reply.revision());
}

int run_pin_remove(Invocation& in) {
  if (in.has("NAME") == in.has("--all")) refuse("name the pins to remove, or give --all");
  if (in.has("--clip")) return remove_clip_pins(in);
  auto request = in.request<v1::UpdatePinsRequest>();
  request.set_clear(in.has("--all"));
  for (const std::string& name : in.texts("NAME")) request.add_remove(name);
  const auto reply = in.client().call<v1::UpdatePinsResponse>(request);
  const std::string what = in.has("--all") ? "every pin" : plural(request.remove_size(), "pin");
  return report_change(in, reply, "removed " + what, reply.revision());
}

}  // namespace

Commands pin_commands() {
  const Parameters clip{{"--clip CLIP", "Of this clip, in place of the rig's own"}};
  const Parameters span{
      {"--from SECONDS",
       "With --clip: when it takes hold. With no target, it holds the node as it is then"},
      {"--to SECONDS", "With --clip: when it lets go"},
      {"--ease SECONDS", "With --clip: how long each takes. Default: 0.2"}};
  return {
      {"pin", "Keep IK goals on a rig, or in a clip", {}, {"pin add man left_foot"}},
      {"pin list", "List the pins", rig_parameter() + clip, {"pin list man"}, run_pin_list},
      {"pin add",
       "Keep a goal for every applied solve and drag; with no target, the node stays as it is",
       rig_parameter() + goal_parameters() +
           Parameters{{"--position-only", "Hold the node where it is, but let it turn"},
                      {"--name NAME", "Replaces the pin of that name. Default: the node's"},
                      {"--yielding", "Rank it below a solve's own goals. Default: above them"},
                      {"--solve", "Move the rig to meet its pins now"}} +
           clip + span + frame_rate_parameter() + change_parameters(),
       {"pin add man left_foot", "pin add man head --aim 2,0,1.6 --axis x --solve",
        "pin add man left_foot --clip wave --from 0 --to 1"},
       run_pin_add},
      {"pin remove",
       "Remove pins",
       rig_parameter() + Parameters{{"[NAME...]", "The pins"}, {"--all", "Every pin"}} + clip +
           change_parameters(),
       {"pin remove man left_foot"},
       run_pin_remove},
  };
}

}  // namespace rigcast::cli
