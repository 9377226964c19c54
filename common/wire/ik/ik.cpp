#include "common/wire/ik/ik.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

#include "common/base/error.h"
#include "common/wire/geometry.h"
#include "common/wire/pose.h"

namespace rigcast::wire {
namespace {

int node_or_none(const Skeleton& skeleton, const std::string& name) {
  return name.empty() ? -1 : skeleton.node_index.at(name);
}

Eigen::Vector3d read_slack(const v1::Slack& slack) {
  const auto axis = [](bool free, double width) {
    return free ? kUnbounded : read(width, "slack");
  };
  return {axis(slack.free_x(), slack.x()), axis(slack.free_y(), slack.y()),
          axis(slack.free_z(), slack.z())};
}

Eigen::Vector3d read_target(bool given, const v1::Vector3& target, std::string_view what,
                            Targets targets) {
  if (targets == Targets::kPacked) return Eigen::Vector3d::UnitZ();
  if (!given) refuse("it has no {}", what);
  return read(target, what);
}

template <class Message>
Eigen::Vector3d read_goal_axis(const Message& goal) {
  return goal.has_axis() ? read(goal.axis(), "axis") : Eigen::Vector3d::UnitZ();
}

ik::PoseGoal read_pose_goal(const v1::PoseGoal& goal, Targets targets) {
  ik::PoseGoal out;
  if (goal.has_position()) out.position = read_target(true, goal.position(), "position", targets);
  if (goal.has_rotation()) {
    out.rotation = targets == Targets::kPacked ? Eigen::Quaterniond::Identity()
                                               : read(goal.rotation(), "rotation");
  }
  if (goal.has_point()) out.point_in_node = read(goal.point(), "point");
  if (goal.has_position_slack()) out.position_slack = read_slack(goal.position_slack());
  if (goal.has_rotation_slack()) out.rotation_slack_rad = read_slack(goal.rotation_slack());
  return out;
}

ik::GoalKind read_goal_kind(const Skeleton& skeleton, const v1::Goal& goal, Targets targets) {
  switch (goal.kind_case()) {
    case v1::Goal::kPose:
      return read_pose_goal(goal.pose(), targets);
    case v1::Goal::kAim: {
      const v1::AimGoal& aim = goal.aim();
      return ik::AimGoal{read_target(aim.has_target(), aim.target(), "target", targets),
                         read_goal_axis(aim), read(aim.point(), "point"),
                         read(aim.slack(), "slack")};
    }
    case v1::Goal::kAlign: {
      const v1::AlignGoal& align = goal.align();
      return ik::AlignGoal{
          read_target(align.has_direction(), align.direction(), "direction", targets),
          read_goal_axis(align), read(align.slack(), "slack")};
    }
    case v1::Goal::kPole: {
      const v1::PoleGoal& pole = goal.pole();
      return ik::PoleGoal{read_target(pole.has_target(), pole.target(), "target", targets),
                          node_or_none(skeleton, pole.upper_node()),
                          node_or_none(skeleton, pole.lower_node()), read(pole.slack(), "slack")};
    }
    case v1::Goal::kCenterOfMass: {
      const v1::CenterOfMassGoal& center = goal.center_of_mass();
      return ik::CenterOfMassGoal{
          read_target(center.has_position(), center.position(), "position", targets),
          read_slack(center.slack())};
    }
    case v1::Goal::KIND_NOT_SET:
      break;
  }
  refuse("it has no kind; give one of pose, aim, align, pole and center_of_mass");
}

ik::Search read_search(v1::Search search) {
  switch (search) {
    case v1::SEARCH_UNSPECIFIED:
    case v1::SEARCH_NEAREST:
      return ik::Search::kNearest;
    case v1::SEARCH_LOCAL:
      return ik::Search::kLocal;
    case v1::SEARCH_FASTEST:
      return ik::Search::kFastest;
    default:
      refuse("search {} is unknown to this server", static_cast<int>(search));
  }
}

ik::Method read_method(v1::IkMethod method) {
  switch (method) {
    case v1::IK_METHOD_UNSPECIFIED:
    case v1::IK_METHOD_DAMPED_LEAST_SQUARES:
      return ik::Method::kDampedLeastSquares;
    case v1::IK_METHOD_JACOBIAN_TRANSPOSE:
      return ik::Method::kJacobianTranspose;
    case v1::IK_METHOD_PSEUDO_INVERSE:
      return ik::Method::kPseudoInverse;
    default:
      refuse("method {} is unknown to this server", static_cast<int>(method));
  }
}

int saturated_count(std::uint32_t count) {
  return static_cast<int>(std::min<std::uint32_t>(count, std::numeric_limits<int>::max()));
}

void read_joint_settings(const Skeleton& skeleton, const v1::SolveIkRequest& request,
                         std::vector<ik::JointSetting>& settings) {
  settings.clear();
  for (const auto& [name, given] : request.joint_settings()) {
    ik::JointSetting setting{.joint = skeleton.joint_index.at(name), .locked = given.locked()};
    if (given.has_stiffness()) setting.stiffness = read(given.stiffness(), "stiffness");
    if (given.has_max_turn()) setting.max_turn_rad = read(given.max_turn(), "max_turn");
    if (given.has_max_slide()) setting.max_slide = read(given.max_slide(), "max_slide");
    settings.push_back(setting);
  }
  // A map's order changes from run to run.
  std::ranges::sort(settings, {}, &ik::JointSetting::joint);
}

}  // namespace

ik::Goal read_goal(const Skeleton& skeleton, const v1::Goal& goal, Targets targets) {
  ik::Goal out;
  out.node = node_or_none(skeleton, goal.node());
  in_context("goal on", goal.node(), [&] {
    out.kind = read_goal_kind(skeleton, goal, targets);
    out.reference = node_or_none(skeleton, goal.relative_to());
    out.stop_node = node_or_none(skeleton, goal.stop_at());
    if (goal.has_weight()) out.weight = read(goal.weight(), "weight");
  });
  out.priority = goal.priority();
  return out;
}

void read_problem(const Skeleton& skeleton, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem, Targets targets) {
  if (request.goals_size() > ik::kMaxGoals) {
    refuse("{} goals are too many; the most is {}", request.goals_size(), ik::kMaxGoals);
  }
  problem.goals.clear();
  for (const v1::Goal& goal : request.goals()) {
    problem.goals.push_back(read_goal(skeleton, goal, targets));
  }

  ik::Options& options = problem.options;
  options.search = read_search(request.search());
  options.method = read_method(request.method());
  options.position_tolerance = read(request.position_tolerance(), "position_tolerance");
  options.rotation_tolerance_rad = read(request.rotation_tolerance(), "rotation_tolerance");
  if (options.rotation_tolerance_rad == 0) {
    options.rotation_tolerance_rad = ik::Options().rotation_tolerance_rad;
  }
  options.max_iterations = saturated_count(request.max_iterations());
  options.root_motion.reset();
  if (request.has_root_motion()) options.root_motion = request.root_motion();
  options.max_turn_rad = request.has_max_turn() ? read(request.max_turn(), "max_turn") : kUnbounded;
  options.max_slide = request.has_max_slide() ? read(request.max_slide(), "max_slide") : kUnbounded;
  options.time_step_s.reset();
  if (request.has_time_step()) options.time_step_s = read(request.time_step(), "time_step");
  options.max_solutions = saturated_count(request.max_solutions());
  options.trace = request.with_trace();
  read_joint_settings(skeleton, request, options.joints);

  options.posture.joints.clear();
  if (!request.posture().empty()) {
    options.posture.pose.assign(seed.begin(), seed.end());
    options.posture.joints = read_joints(skeleton, request.posture(), options.posture.pose);
  }
}

v1::Outcome to_wire(ik::Outcome outcome) {
  switch (outcome) {
    case ik::Outcome::kReached:
      return v1::OUTCOME_REACHED;
    case ik::Outcome::kOutOfReach:
      return v1::OUTCOME_OUT_OF_REACH;
    case ik::Outcome::kBlockedByLimits:
      return v1::OUTCOME_BLOCKED_BY_LIMITS;
    case ik::Outcome::kPriorityConflict:
      return v1::OUTCOME_PRIORITY_CONFLICT;
    case ik::Outcome::kOutOfIterations:
      return v1::OUTCOME_OUT_OF_ITERATIONS;
    case ik::Outcome::kLoopOpen:
      return v1::OUTCOME_LOOP_OPEN;
    case ik::Outcome::kCollision:
      return v1::OUTCOME_COLLISION;
    case ik::Outcome::kStalled:
      break;
  }
  return v1::OUTCOME_STALLED;
}

void write(const ik::GoalResult& result, v1::GoalResult& out) {
  out.set_reached(result.reached());
  out.set_position_error(result.position_error);
  out.set_rotation_error(result.rotation_error_rad);
  out.set_outcome(to_wire(result.outcome));
}

void write_answer(const Skeleton& skeleton, const ik::Answer& answer, v1::SolveIkResponse& out) {
  out.set_outcome(to_wire(answer.outcome));
  for (const int joint : answer.joints) {
    write_joint(skeleton.joints[joint], answer.pose, *out.mutable_joints());
  }
  for (const ik::GoalResult& result : answer.goals) write(result, *out.add_goals());
  for (const int joint : answer.blocking_joints) {
    out.add_blocking_joints(skeleton.joints[joint].name);
  }
  for (const int loop : answer.open_loops) out.add_open_loops(skeleton.loops[loop].name);
  out.set_iterations(answer.iterations);
  out.mutable_trace()->Add(answer.trace.begin(), answer.trace.end());
  for (const std::vector<double>& solution : answer.solutions) {
    JointMap& joints = *out.add_solutions()->mutable_joints();
    std::span<const double> rest = solution;
    for (const int index : answer.joints) {
      const SkeletonJoint& joint = skeleton.joints[index];
      write_values(joint, rest.first(joint.width), joints[joint.name]);
      rest = rest.subspan(joint.width);
    }
  }
}

void write_warnings(const Skeleton& skeleton, const ik::Options& options,
                    std::span<const int> joints,
                    google::protobuf::RepeatedPtrField<std::string>& warnings) {
  if (!options.time_step_s) return;
  const std::vector<int> unlimited = ik::joints_without_speed_limit(skeleton, joints);
  if (unlimited.empty()) return;
  const std::string& first = skeleton.joints[unlimited.front()].name;
  *warnings.Add() = fmt::format(
      "the time step does not hold back joint '{}'{}, for want of a speed limit; set one with "
      "'rigcast joint RIG JOINT --max-speed SPEED' or max_speed in a .rig file, or load the "
      "URDF again if it gives a velocity",
      first, unlimited.size() > 1 ? fmt::format(" and {} more", unlimited.size() - 1) : "");
}

void write_layout(const Skeleton& skeleton, std::span<const int> joints,
                  google::protobuf::RepeatedPtrField<std::string>& names,
                  google::protobuf::RepeatedPtrField<v1::JointLayout>& layout) {
  int offset = 0;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    *names.Add() = joint.name;
    v1::JointLayout& slot = *layout.Add();
    slot.set_joint(joint.name);
    slot.set_kind(to_wire(joint.kind));
    slot.set_offset(offset);
    slot.set_width(joint.width);
    offset += joint.width;
  }
}

}  // namespace rigcast::wire
