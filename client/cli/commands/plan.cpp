#include <fmt/format.h>

#include <utility>

#include "client/baking.h"
#include "client/cli/flags/animation.h"
#include "client/cli/flags/csv_table.h"
#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/timing.h"
#include "client/cli/joints.h"
#include "common/base/error.h"
#include "rigcast/v1/playback_service.pb.h"

namespace rigcast::cli {
namespace {

v1::PlanMotionRequest read_plan(Invocation& in) {
  in.exclude("--to", {"--pose"});
  v1::SolveIkRequest problem = read_problem(in);
  const bool has_goals = !problem.goals().empty();
  if (has_goals == (in.has("--to") || in.has("--pose"))) {
    refuse(
        "say where to go, with one of --to, --pose and a node's goal; see 'rigcast plan --help'");
  }
  auto request = in.request<v1::PlanMotionRequest>();
  request.mutable_collisions()->Swap(problem.mutable_collisions());
  problem.clear_collisions();
  if (problem.has_time_step())
    refuse("a plan takes no --time-step; it is timed within the speed limits");
  if (has_goals) {
    *request.mutable_problem() = std::move(problem);
  } else if (problem.clear_rig(); problem.ByteSizeLong() > 0) {
    refuse("the solver's flags are for a node's goal; --to and --pose need no IK");
  }
  request.set_goal_pose(in.text("--pose"));
  const RigLayout rig(in);
  rig.parse_values(in.texts("--from"), *request.mutable_start());
  rig.parse_values(in.texts("--to"), *request.mutable_goal());
  if (const auto retiming = read_retiming(in)) *request.mutable_retime() = *retiming;
  if (in.has("--max-draws"))
    request.set_max_iterations(parse_small_count(in.text("--max-draws"), "--max-draws"));
  return request;
}

void print_motion_csv(Invocation& in, const v1::PlanMotionResponse& plan) {
  const RigLayout rig(in);
  std::vector<std::string> cells{"time"};
  for (const v1::JointLayout& joint : plan.layout()) {
    for (std::string& name : column_names(joint)) cells.push_back(std::move(name));
  }
  print_csv_row(cells);
  int at = 0;
  for (const double time_s : plan.times()) {
    cells = {fmt::to_string(time_s)};
    for (const v1::JointLayout& joint : plan.layout()) {
      for (int i = 0; i < static_cast<int>(joint.width()); ++i)
        cells.push_back(fmt::to_string(plan.values(at++) / rig.unit(joint, i)));
    }
    print_csv_row(cells);
  }
}

// The same request gives the same motion, so the bake stores the one that was just found.
void keep_as_clip(Invocation& in, const v1::PlanMotionRequest& plan) {
  auto request = in.request<v1::BakeClipRequest>();
  request.set_name(in.text("--clip"));
  request.set_replace(in.has("--replace"));
  *request.mutable_plan() = plan;
  const v1::BakeClipResponse reply = client::bake_clip(in.client(), request);
  print_warnings(reply.warnings());
  report_clip(in, reply, "planned");
  if (!in.has("--play")) return;
  auto play = in.request<v1::PlayRequest>();
  play.set_clip(request.name());
  in.client().call<v1::PlayResponse>(play);
}

int run_plan(Invocation& in) {
  for (const char* flag : {"--play", "--replace", "--expected-revision", "--request-id"})
    in.need(flag, "--clip");
  const v1::PlanMotionRequest request = read_plan(in);
  const auto plan = in.client().call<v1::PlanMotionResponse>(request);
  if (plan.found() && in.has("--clip")) {
    keep_as_clip(in, request);
  } else {
    print_warnings(plan.warnings());
    if (in.json()) print_json(plan);
    if (!in.json() && plan.found()) print_motion_csv(in, plan);
  }
  if (!plan.found()) {
    print_note("no motion: " + plan.reason());
    return kExitNotReached;
  }
  print_note(fmt::format("found a motion of {:.3g} s, with {}, in {:.3g} ms",
                         *plan.times().rbegin(), plural(plan.times_size(), "row"),
                         1e3 * plan.seconds()));
  print_peak_speed(plan.peak_speed());
  return plan.incomplete() ? kExitNotReached : 0;
}

}  // namespace

Commands plan_commands() {
  return {{"plan",
           "Find a motion that is free of collisions; exits with 3 if there is none",
           rig_parameter() +
               Parameters{
                   {"--to JOINT=NUMBERS...", "End at this value; only these joints move"},
                   {"--pose NAME", "End at this named pose"},
                   {"--from JOINT=NUMBERS...", "Start from this value. Default: the current one"},
                   {"--max-draws N", "Give up after this many random poses. Default: 20000"},
                   {"--clip NAME", "Keep it as a clip, in place of printing CSV"},
                   {"--replace", "Replace a clip of that name"},
                   {"--play", "Play that clip"}} +
               retiming_parameters() + goal_parameters() + solver_parameters() +
               change_parameters(),
           {"plan arm --to waist=2 --to elbow=1 --obstacle post:cylinder=0.03,1@0.2,0.3,0.5",
            "plan workcell --pose upper_shelf --clip fetch --play",
            "plan workcell arm/tool --position 0.3,-0.15,0.72 --margin 0.005 > motion.csv"},
           run_plan}};
}

}  // namespace rigcast::cli
