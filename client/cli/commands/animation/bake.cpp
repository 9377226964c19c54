#include <fmt/format.h>

#include <optional>

#include "client/baking.h"
#include "client/cli/flags/animation.h"
#include "client/cli/flags/goals.h"
#include "client/cli/flags/target_columns.h"
#include "client/cli/flags/timing.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

v1::BakeClipRequest bake_request(const Invocation& in) {
  auto request = in.request<v1::BakeClipRequest>();
  request.set_name(in.text("--name"));
  request.set_replace(in.has("--replace"));
  if (!in.has("--name")) refuse("give the new clip a name with --name");
  if (in.has("--fps")) request.set_fps(in.number("--fps"));
  if (const auto retiming = read_retiming(in)) *request.mutable_retime() = *retiming;
  return request;
}

int send_bake(Invocation& in, const v1::BakeClipRequest& request) {
  std::optional<ProgressBar> bar;
  const auto reply = client::bake_clip(in.client(), request, [&](const v1::BakeClipResponse& done) {
    if (!bar) bar.emplace(done.frame_count());
    bar->draw(done.frames_done());
  });
  bar.reset();
  report_clip(in, reply, "baked");
  print_peak_speed(reply.peak_speed());
  print_warnings(reply.warnings());
  if (reply.foot_contacts() > 0)
    print_note("locked " + plural(reply.foot_contacts(), "foot contact"));
  if (reply.breaks() > 0) print_note("the path has " + plural(reply.breaks(), "break"));
  if (reply.frames_missed() == 0) return 0;
  print_note(fmt::format("a goal or pin was not reached in {} of {}", reply.frames_missed(),
                         plural(reply.frame_count(), "frame")));
  return kExitNotReached;
}

int run_bake_clip(Invocation& in) {
  v1::BakeClipRequest request = bake_request(in);
  request.mutable_clip()->set_clip(in.text("CLIP"));
  *request.mutable_clip()->mutable_layers() = read_layers(in);
  request.mutable_clip()->set_lock_feet(in.has("--lock-feet"));
  return send_bake(in, request);
}

int run_bake_path(Invocation& in) {
  if (!in.has("--csv")) refuse("give the waypoints with --csv FILE");
  v1::BakeClipRequest request = bake_request(in);
  v1::BakeClipRequest::TimedPath& path = *request.mutable_path();
  *path.mutable_problem() = read_problem(in);

  CsvTable table(in, "--csv");
  const std::vector<double> times_s = table.take_times_s();
  const std::vector<double> targets = read_targets(table, *path.mutable_problem());
  path.mutable_times()->Assign(times_s.begin(), times_s.end());
  path.mutable_targets()->Assign(targets.begin(), targets.end());
  return send_bake(in, request);
}

}  // namespace

Commands bake_commands() {
  const Parameters result =
      Parameters{{"--name NAME", "The new clip's name"},
                 {"--replace", "Replace a clip of that name"},
                 {"--fps N", "The least number of keys a second. Default: 60"}} +
      retiming_parameters() + change_parameters();
  return {
      {"bake", "Solve IK frame by frame into a clip", {}, {"bake clip humanoid walk --name held"}},
      {"bake clip",
       "Keep a clip as it plays, with the rig's pins and any layers",
       clip_parameters() + result + layer_parameters() +
           Parameters{
               {"--lock-feet", "Hold a humanoid's feet still wherever they are on the ground"}},
       {"bake clip humanoid walk --name held", "bake clip humanoid walk --layer wave --name hello"},
       run_bake_clip},
      {"bake path",
       "Move goals through timed waypoints",
       rig_parameter() + goal_parameters() + result +
           Parameters{{"--csv FILE", "Columns time, in seconds, and those of 'ik --csv'"}} +
           solver_parameters(),
       {"bake path arm tool --csv square.csv --name square"},
       run_bake_path},
  };
}

}  // namespace rigcast::cli
