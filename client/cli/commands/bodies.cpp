#include <fmt/ranges.h>

#include <chrono>
#include <future>
#include <utility>

#include <cmath>
#include "client/cli/commands/edits.h"
#include "client/cli/flags/input_lines.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "client/drag.h"
#include "client/watch.h"
#include "common/base/error.h"
#include "rigcast/v1/humanoid_service.pb.h"

namespace rigcast::cli {
namespace {

using Clock = std::chrono::steady_clock;

void print_bone_map(const v1::GetBoneMapResponse& map) {
  if (!map.humanoid()) return print_line("not a humanoid: " + map.reason());
  print_line(fmt::format("a humanoid, recognised by {}",
                         show_enum(v1::Recognition_Name(map.recognition()), "RECOGNITION_BY_")));
  Table table({"ROLE", "NODE", ""});
  for (const v1::MappedBone& bone : map.bones()) {
    table.add({bone.role(), bone.node().empty() ? "-" : bone.node(),
               bone.corrected() ? "corrected" : ""});
  }
  table.print();
  if (!map.spine().empty()) print_line(fmt::format("spine: {}", fmt::join(map.spine(), ", ")));
  if (!map.neck().empty()) print_line(fmt::format("neck: {}", fmt::join(map.neck(), ", ")));
  print_line(fmt::format("up {}; forward {}; legs {} long; soles at {}", show(map.up()),
                         show(map.forward()), show(map.leg_length()), show(map.rest_floor())));
}

int run_bones(Invocation& in) {
  if (!in.has("ROLE=NODE") && !in.has("--reset")) {
    const auto map = in.client().call<v1::GetBoneMapResponse>(in.request<v1::GetBoneMapRequest>());
    in.json() ? print_json(map) : print_bone_map(map);
    return 0;
  }
  v1::Edit edit;
  edit.mutable_set_bones()->set_reset(in.has("--reset"));
  for (const std::string& text : in.texts("ROLE=NODE")) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
      refuse("'{}' should be ROLE=NODE, such as left_hand=wrist_l", text);
    v1::Bone& bone = *edit.mutable_set_bones()->add_bones();
    bone.set_role(text.substr(0, equals));
    bone.set_node(text.substr(equals + 1));
  }
  return apply_edit(in, edit,
                    in.has("ROLE=NODE") ? "corrected the bone map" : "reset the bone map");
}

int run_mirror(Invocation& in) {
  auto request = in.request<v1::MirrorPoseRequest>();
  request.set_subtree(in.text("NODE"));
  const std::string from = in.text("--from");
  if (in.has("--from")) {
    if (from != "left" && from != "right") refuse("--from takes left or right, not '{}'", from);
    request.set_mirroring(from == "left" ? v1::MIRRORING_LEFT_TO_RIGHT
                                         : v1::MIRRORING_RIGHT_TO_LEFT);
  }
  const auto reply = in.client().call<v1::MirrorPoseResponse>(request);
  print_warnings(reply.warnings());
  return report_change(in, reply, from.empty() ? "flipped" : "copied the " + from + " side",
                       reply.revision());
}

// Sends each pose of the source on as a step of a drag, until `stop`.
void relay_poses(const client::Client& client, v1::ComputeRetargetedPoseRequest request,
                 client::Drag& drag, const std::stop_token& stop) {
  constexpr double kShortestStepS = 1e-3;
  std::optional<Clock::time_point> last;
  const auto relay = [&](const v1::WatchRigResponse& /*state*/) {
    const Clock::time_point now = Clock::now();
    if (last)
      request.set_time_step(
          std::max(std::chrono::duration<double>(now - *last).count(), kShortestStepS));
    const auto reply = client.call<v1::ComputeRetargetedPoseResponse>(request);
    if (!std::exchange(last, now)) print_warnings(reply.warnings());
    request.set_source_floor(reply.source_floor());
    v1::DragRequest step;
    *step.mutable_joints() = *request.mutable_seed() = reply.joints();
    drag.move(std::move(step));
    return !drag.done();
  };
  client::watch(client, request.source_rig(), relay, {.stop = stop});
}

int follow_source(Invocation& in, const v1::ComputeRetargetedPoseRequest& request) {
  const std::chrono::duration<double> longest(in.has("--for") ? in.number("--for") : HUGE_VAL);
  client::Drag drag(in.client(), in.rig());
  // Dying of a signal would break the stream, and a broken stream commits.
  const InputLines signals([] { return false; });
  std::stop_source stop;
  auto relay = std::async(std::launch::async, relay_poses, in.client(), request, std::ref(drag),
                          stop.get_token());
  const Clock::time_point start = Clock::now();
  while (relay.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
    if (InputLines::interrupted() || drag.done() || Clock::now() - start > longest)
      stop.request_stop();
  }
  relay.get();
  if (!in.has("--apply")) drag.cancel();
  const v1::DragResponse reply = drag.finish();
  return report_change(
      in, reply, reply.committed() ? "followed, and kept the last pose" : "followed; no change",
      reply.revision());
}

int run_retarget(Invocation& in) {
  in.need("--time", "--clip");
  in.need("--for", "--follow");
  in.exclude("--follow", {"--clip", "--expected-revision", "--request-id"});
  auto request = in.request<v1::ComputeRetargetedPoseRequest>();
  request.set_source_rig(in.text("SOURCE"));
  if (in.has("--clip")) request.mutable_clip()->set_name(in.text("--clip"));
  if (in.has("--time")) request.mutable_clip()->set_time(in.number("--time"));
  if (in.has("--source-floor")) request.set_source_floor(in.number("--source-floor"));
  if (in.has("--follow")) return follow_source(in, request);
  if (in.has("--apply")) {
    auto change = in.request<v1::ApplyRetargetedPoseRequest>();
    *change.mutable_pose() = request;
    const auto reply = in.client().call<v1::ApplyRetargetedPoseResponse>(change);
    print_warnings(reply.warnings());
    return report_change(in, reply, "took the pose of " + request.source_rig(), reply.revision());
  }
  const auto reply = in.client().call<v1::ComputeRetargetedPoseResponse>(request);
  print_warnings(reply.warnings());
  in.json() ? print_json(reply) : RigLayout(in).print_values(reply.joints());
  return 0;
}

}  // namespace

Commands body_commands() {
  return {
      {"bones",
       "Show which node is which bone of a humanoid, or correct that",
       rig_parameter() +
           Parameters{{"[ROLE=NODE...]",
                       "A role as the map lists it. With no node, the body has no such bone"},
                      {"--reset", "Forget all earlier corrections"}} +
           change_parameters(),
       {"bones humanoid", "bones humanoid --reset"},
       run_bones},
      {"mirror",
       "Flip a humanoid's pose, or copy one side of it to the other",
       rig_parameter() +
           Parameters{{"[NODE]", "Only this node, all below it, and their counterparts"},
                      {"--from SIDE", "left or right: copy that side. Default: swap the sides"}} +
           change_parameters(),
       {"mirror humanoid", "mirror humanoid --from left"},
       run_mirror},
      {"retarget",
       "Pose one humanoid as another is posed; for motion see 'clip add --retarget'",
       rig_parameter() +
           Parameters{
               {"SOURCE", "The rig whose pose it takes"},
               {"--clip CLIP", "Take a moment of this clip of the source, not its current pose"},
               {"--time SECONDS", "The moment. Default: 0"},
               {"--source-floor HEIGHT", "Default: where the source's soles have been lowest"},
               {"--apply", "Store the pose. Default: only print it"},
               {"--follow", "Keep following the source as it plays or streams, until Ctrl-C"},
               {"--for SECONDS", "Stop following after this long"}} +
           change_parameters(),
       {"retarget robot dancer --clip 0 --time 1.5 --apply", "retarget robot dancer --follow"},
       run_retarget},
  };
}

}  // namespace rigcast::cli
