#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/pose_service.pb.h"

namespace rigcast::cli {
namespace {

int run_get(Invocation& in) {
  auto request = in.request<v1::GetPoseRequest>();
  request.set_named_pose(in.text("NAME"));
  const auto reply = in.client().call_paged<v1::GetPoseResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    RigLayout(in).print_values(reply.joints());
  }
  return 0;
}

int run_set(Invocation& in) {
  auto request = in.request<v1::UpdatePoseRequest>();
  RigLayout(in).parse_values(in.texts("VALUE"), *request.mutable_joints());
  request.set_clamp(in.has("--clamp"));
  const auto reply = in.client().call<v1::UpdatePoseResponse>(request);
  return report_change(in, reply, "set " + plural(request.joints().size(), "joint"),
                       reply.revision());
}

int run_reset(Invocation& in) {
  auto request = in.request<v1::UpdatePoseRequest>();
  request.set_reset(!in.has("JOINT"));
  for (const std::string& joint : in.texts("JOINT")) request.add_reset_joints(joint);
  const auto reply = in.client().call<v1::UpdatePoseResponse>(request);
  const std::string what =
      request.reset() ? "every joint" : plural(request.reset_joints_size(), "joint");
  return report_change(in, reply, "reset " + what, reply.revision());
}

int run_pose_list(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListNamedPosesResponse>(in.request<v1::ListNamedPosesRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"POSE", "JOINTS", "USER", "SAVED"});
  for (const v1::NamedPoseInfo& pose : reply.poses()) {
    table.add({pose.name(), fmt::to_string(pose.joint_count()), pose.user(), show(pose.time())});
  }
  table.print();
  return 0;
}

int run_pose_save(Invocation& in) {
  auto request = in.request<v1::SaveNamedPoseRequest>();
  request.set_name(in.text("NAME"));
  for (const std::string& joint : in.texts("JOINT")) request.add_joints(joint);
  request.set_replace(in.has("--replace"));
  const auto reply = in.client().call<v1::SaveNamedPoseResponse>(request);
  return report_change(in, reply, fmt::format("saved pose '{}'", request.name()), reply.revision());
}

template <class Request, class Response>
int change_named_pose(Invocation& in, std::string_view verb) {
  auto request = in.request<Request>();
  request.set_name(in.text("NAME"));
  if constexpr (requires { request.add_subtrees(); }) {
    for (const std::string& node : in.texts("--subtree")) request.add_subtrees(node);
  }
  const auto reply = in.client().call<Response>(request);
  return report_change(in, reply, fmt::format("{} pose '{}'", verb, request.name()),
                       reply.revision());
}

int run_pose_apply(Invocation& in) {
  return change_named_pose<v1::ApplyNamedPoseRequest, v1::ApplyNamedPoseResponse>(in, "applied");
}

int run_pose_delete(Invocation& in) {
  return change_named_pose<v1::DeleteNamedPoseRequest, v1::DeleteNamedPoseResponse>(in, "deleted");
}

}  // namespace

Commands pose_commands() {
  const Parameters named = rig_parameter() + Parameters{{"NAME", "The pose's name"}};
  return {
      {"get", "Print the joints' values", rig_parameter(), {"get arm --degrees"}, run_get},
      {"set",
       "Set joints",
       rig_parameter() +
           Parameters{{"VALUE...", kJointValueHelp},
                      {"--clamp", "Move a value that is beyond its limits to within them"}} +
           change_parameters(),
       {"set arm shoulder=30 elbow=-45 --degrees", "set fox b_Head_05.rpy=0,0.3,0"},
       run_set},
      {"reset",
       "Return joints to rest",
       rig_parameter() + Parameters{{"[JOINT...]", "Default: all"}} + change_parameters(),
       {"reset arm", "reset arm elbow"},
       run_reset},
      {"pose", "Keep poses under names", {}, {"pose save arm home", "pose apply arm home"}},
      {"pose list", "List the named poses", rig_parameter(), {"pose list arm"}, run_pose_list},
      {"pose show", "Print a named pose", named, {"pose show arm home"}, run_get},
      {"pose save",
       "Keep the current pose under a name",
       named +
           Parameters{{"[JOINT...]", "The joints to keep. Default: all"},
                      {"--replace", "Replace a pose of that name"}} +
           change_parameters(),
       {"pose save arm home"},
       run_pose_save},
      {"pose apply",
       "Take up a named pose",
       named + Parameters{{"--subtree NODE...", "Only at and below this node; may be repeated"}} +
           change_parameters(),
       {"pose apply arm home"},
       run_pose_apply},
      {"pose delete",
       "Forget a named pose",
       named + change_parameters(),
       {"pose delete arm home"},
       run_pose_delete},
  };
}

}  // namespace rigcast::cli
