#include "server/operations/posing.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/kinematics/pose.h"
#include "common/wire/pose.h"
#include "server/rigs/loops.h"
#include "server/rigs/pins.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

Draft draft_pose_update(const Contents& stored, const v1::UpdatePoseRequest& request) {
  const Skeleton& skeleton = stored.skeleton();
  const Pose before = request.reset() ? closed_rest_pose(skeleton) : *stored.pose;
  Pose pose = before;
  std::vector<int> joints;
  for (const std::string& name : request.reset_joints()) {
    const int index = joints.emplace_back(skeleton.joint_index.at(name));
    copy_numbers(skeleton.joints[index], skeleton.rest_pose, pose);
  }
  for (const int index : wire::read_joints(skeleton, request.joints(), pose)) {
    if (request.clamp()) clamp_to_limits(skeleton.joints[index], pose);
    require_within_limits(skeleton.joints[index], pose);
    joints.push_back(index);
  }
  ik::close_loops_or_fail(skeleton, before, joints, pose);

  std::vector<std::string> names;
  names.reserve(joints.size());
  for (const int index : joints) names.push_back(skeleton.joints[index].name);
  const std::string verb = request.joints().empty() && !names.empty() ? "reset " : "set ";
  return {with_pose(stored, std::move(pose)),
          request.reset() ? "reset the pose" : verb + brief_list(names)};
}

ik::Answer solve_pinned(const Skeleton& skeleton, ik::Problem problem, const Pins& pins,
                        const Pose& seed, const ik::Cancelled& cancelled) {
  add_pins(pins, problem);
  ik::Workspace workspace;
  ik::Answer answer;
  ik::solve(skeleton, problem, seed, workspace, answer, cancelled);
  return answer;
}

std::optional<Draft> draft_ik(const Contents& stored, const v1::ApplyIkRequest& request,
                              const ik::Cancelled& cancelled, v1::ApplyIkResponse& reply) {
  const auto start = std::chrono::steady_clock::now();
  const Skeleton& skeleton = stored.skeleton();
  Pose seed = *stored.pose;
  ik::Problem problem;
  read_seeded_problem(stored, request.problem(), seed, problem);
  // The seed is stored too where the solver leaves it alone, so it may not break a limit.
  for (const auto& seeded : request.problem().seed()) {
    clamp_to_limits(skeleton.joints[skeleton.joint_index.at(seeded.first)], seed);
  }
  const Pins pins = resolve_pins(stored);
  ik::Answer answer = solve_pinned(skeleton, problem, pins, seed, cancelled);

  write_answer(skeleton, request.problem(), problem.options, answer, *reply.mutable_answer());
  wire::write_warnings(skeleton, problem.options, answer.joints,
                       *reply.mutable_answer()->mutable_warnings());
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  reply.mutable_answer()->set_seconds(taken.count());
  for (const auto& pin : pins) reply.add_pins(pin->name());
  if (reply.ByteSizeLong() > kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted,
         "the answer would not fit in a reply; move fewer joints or ask for fewer solutions");
  }

  if (!answer.open_loops.empty() || answer.collides || answer.is_below_floor) return std::nullopt;
  const auto own_goals = std::span(answer.goals).first(request.problem().goals_size());
  if (request.only_if_reached() && !std::ranges::all_of(own_goals, &ik::GoalResult::reached)) {
    return std::nullopt;
  }
  reply.set_applied(true);
  std::vector<std::string> nodes;
  for (const v1::Goal& goal : request.problem().goals()) {
    nodes.push_back(goal.node().empty() ? "the centre of mass" : goal.node());
  }
  std::string summary = nodes.empty() ? "solve IK" : "solve IK for " + brief_list(nodes);
  if (nodes.empty() && request.problem().natural()) summary = "relax";
  if (request.problem().has_style()) summary += " in style " + request.problem().style().name();
  return Draft{with_pose(stored, std::move(answer.pose)), std::move(summary), 0,
               reply.SerializeAsString()};
}

Draft draft_pins(const Contents& stored, const v1::UpdatePinsRequest& request,
                 const std::string& user) {
  Items items = *stored.items;
  std::vector<std::string> steps;
  for (const std::string& name : request.remove()) {
    items.erase({internal::Item::kPin, item_at(*stored.items, internal::Item::kPin, name).name()});
    steps.push_back("unpin " + name);
  }
  if (request.clear()) {
    std::erase_if(items, [](const auto& entry) { return entry.second.has_pin(); });
    steps = {"unpin all"};
  }
  for (const v1::Pin& given : request.set()) {
    const v1::Pin pin = accept_pin(stored.skeleton(), given, user);
    put_pin(items, pin);
    steps.push_back("pin " + pin.name());
  }
  return {with_items(stored, std::move(items)),
          steps.empty() ? "meet the pins" : brief_list(steps)};
}

}  // namespace

Receipt update_pose(Registry& registry, const v1::UpdatePoseRequest& request,
                    const std::string& user) {
  return registry.change(command_of(request, user), v1::CHANGE_KIND_POSE, [&](const Snapshot& now) {
    return draft_pose_update(now.stored, request);
  });
}

v1::ApplyIkResponse apply_ik(Registry& registry, const v1::ApplyIkRequest& request,
                             const std::string& user, const ik::Cancelled& cancelled) {
  v1::ApplyIkResponse reply;
  const Receipt receipt = registry.change(
      command_of(request, request.problem().rig(), user), v1::CHANGE_KIND_IK,
      [&](const Snapshot& now) { return draft_ik(now.stored, request, cancelled, reply); });
  if (receipt.has_change()) reply.ParseFromString(receipt.reply());
  stamp(receipt.rig(), reply);
  stamp(receipt.rig(), *reply.mutable_answer());
  return reply;
}

Receipt update_pins(Registry& registry, const v1::UpdatePinsRequest& request,
                    const std::string& user, const ik::Cancelled& cancelled) {
  return registry.change(command_of(request, user), v1::CHANGE_KIND_PINS, [&](const Snapshot& now) {
    Draft draft = draft_pins(now.stored, request, user);
    if (request.solve()) {
      Pose pose = *now.stored.pose;
      PinSolver().meet(now.skeleton(), resolve_pins(draft.contents), pose, cancelled);
      draft.contents = with_pose(std::move(draft.contents), std::move(pose));
    }
    return draft;
  });
}

}  // namespace rigcast::state
