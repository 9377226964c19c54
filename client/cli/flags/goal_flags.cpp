#include <algorithm>
#include <array>

#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

// The flags of one goal: those after its node and before the next --and.
class GoalFlags {
 public:
  GoalFlags(const std::string& node, double angle_unit_rad) : angle_unit_rad_(angle_unit_rad) {
    goal_.set_node(node);
  }

  void add(const Argument& flag) {
    if (std::ranges::find(flags_, flag.name, &Argument::name) != flags_.end()) {
      refuse("{} is given twice for '{}'; start another goal with --and NODE", flag.name,
             goal_.node());
    }
    flags_.push_back(flag);
  }

  v1::Goal build() {
    if (const auto aim = take("--aim")) {
      read_aim(*aim, *goal_.mutable_aim());
    } else if (const auto align = take("--align")) {
      read_align(*align, *goal_.mutable_align());
    } else if (const auto pole = take("--pole")) {
      read_pole(*pole, *goal_.mutable_pole());
    } else if (const auto center = take("--center-of-mass")) {
      auto& goal = *goal_.mutable_center_of_mass();
      *goal.mutable_position() = vector_of(*center);
      if (const auto slack = take("--slack")) *goal.mutable_slack() = slack_of(*slack, 1);
    } else {
      read_pose(*goal_.mutable_pose());
    }
    if (const auto node = take("--relative-to")) goal_.set_relative_to(node->value);
    if (const auto node = take("--stop-at")) goal_.set_stop_at(node->value);
    if (const auto weight = take("--weight")) goal_.set_weight(number_of(*weight));
    if (const auto priority = take("--priority")) {
      const bool negative = priority->value.starts_with('-');
      const auto size = static_cast<int>(
          parse_small_count(priority->value.substr(negative ? 1 : 0), priority->name));
      goal_.set_priority(negative ? -size : size);
    }
    if (!flags_.empty()) {
      refuse("{} does not go with the rest of the goal for '{}'; start another with --and NODE",
             flags_.front().name, goal_.node());
    }
    return goal_;
  }

 private:
  std::optional<Argument> take(std::string_view name) {
    const auto found = std::ranges::find(flags_, name, &Argument::name);
    if (found == flags_.end()) return std::nullopt;
    Argument flag = std::move(*found);
    flags_.erase(found);
    return flag;
  }

  static double number_of(const Argument& flag) { return parse_number(flag.value, flag.name); }
  static v1::Vector3 axis_of(const Argument& flag) { return parse_axis(flag.value, flag.name); }
  static v1::Vector3 vector_of(const Argument& flag) { return parse_vector(flag.value, flag.name); }

  // One entry for all axes, or one for each. An entry is a number or "free".
  static v1::Slack slack_of(const Argument& flag, double unit) {
    const auto commas = std::ranges::count(flag.value, ',');
    if (commas != 0 && commas != 2) {
      refuse("{} takes one entry or three, such as 0,0,free, not '{}'", flag.name, flag.value);
    }
    std::array<double, 3> size{};
    std::array<bool, 3> free{};
    std::string_view rest = flag.value;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view entry = rest.substr(0, rest.find(','));
      free[axis] = trim(entry) == "free";
      if (!free[axis]) size[axis] = parse_number(entry, flag.name) * unit;
      if (entry.size() < rest.size()) rest.remove_prefix(entry.size() + 1);
    }
    v1::Slack slack;
    slack.set_x(size[0]);
    slack.set_y(size[1]);
    slack.set_z(size[2]);
    slack.set_free_x(free[0]);
    slack.set_free_y(free[1]);
    slack.set_free_z(free[2]);
    return slack;
  }

  double angle_slack() {
    const auto slack = take("--angle-slack");
    return slack ? number_of(*slack) * angle_unit_rad_ : 0;
  }

  void read_pose(v1::PoseGoal& pose) {
    if (const auto position = take("--position")) *pose.mutable_position() = vector_of(*position);
    if (const auto rotation = take("--rotation")) {
      *pose.mutable_rotation() = parse_quaternion(rotation->value, rotation->name);
    } else if (const auto rpy = take("--rpy")) {
      *pose.mutable_rotation() = parse_rpy(rpy->value, rpy->name, angle_unit_rad_);
    }
    if (const auto point = take("--point")) *pose.mutable_point() = vector_of(*point);
    if (const auto slack = take("--slack")) *pose.mutable_position_slack() = slack_of(*slack, 1);
    if (const auto slack = take("--angle-slack")) {
      *pose.mutable_rotation_slack() = slack_of(*slack, angle_unit_rad_);
    }
  }

  void read_aim(const Argument& target, v1::AimGoal& aim) {
    *aim.mutable_target() = vector_of(target);
    if (const auto axis = take("--axis")) *aim.mutable_axis() = axis_of(*axis);
    if (const auto point = take("--point")) *aim.mutable_point() = vector_of(*point);
    aim.set_slack(angle_slack());
  }

  void read_align(const Argument& direction, v1::AlignGoal& align) {
    *align.mutable_direction() = axis_of(direction);
    if (const auto axis = take("--axis")) *align.mutable_axis() = axis_of(*axis);
    align.set_slack(angle_slack());
  }

  void read_pole(const Argument& target, v1::PoleGoal& pole) {
    *pole.mutable_target() = vector_of(target);
    if (const auto node = take("--upper")) pole.set_upper_node(node->value);
    if (const auto node = take("--lower")) pole.set_lower_node(node->value);
    pole.set_slack(angle_slack());
  }

  double angle_unit_rad_;
  std::vector<Argument> flags_;
  v1::Goal goal_;
};

}  // namespace

Parameters goal_parameters() {
  return {
      {"[NODE]", "The node that has the goal"},
      {"--position X,Y,Z...", "Put it here"},
      {"--rotation X,Y,Z,W...", "Turn it to this quaternion"},
      {"--rpy ROLL,PITCH,YAW...", "Turn it to these angles about the fixed x, y and z"},
      {"--aim X,Y,Z...", "Point its axis at this point"},
      {"--align DIRECTION...", "Lay its axis along X,Y,Z, or x, -z and so on; the spin is free"},
      {"--pole X,Y,Z...", "Swing it, an elbow or knee, to face this point"},
      {"--center-of-mass X,Y,Z...",
       "Put its subtree's centre of mass here; without NODE, the rig's"},
      {"--point X,Y,Z...", "The point to place or aim from, in its own coordinates"},
      {"--axis DIRECTION...", "Its own axis to aim or align. Default: z"},
      {"--upper NODE...", "For --pole: the shoulder or hip"},
      {"--lower NODE...", "For --pole: the wrist or ankle"},
      {"--slack LENGTHS...", "Distance that costs nothing: one, or one an axis, as in 0,0,free"},
      {"--angle-slack ANGLES...", "Turn that costs nothing; for a rotation also one an axis"},
      {"--relative-to NODE...", "The target is in this node's coordinates. Default: the world's"},
      {"--stop-at NODE...", "Move no joint at or above this ancestor"},
      {"--weight W...", "Against goals of the same priority. Default: 1"},
      {"--priority N...", "A goal never worsens one with a smaller number. Default: 0"},
  };
}

std::vector<v1::Goal> read_goals(const Invocation& invocation) {
  const Parameters known = goal_parameters();
  const auto is_goal_flag = [&known](const Argument& argument) {
    return std::ranges::any_of(known, [&](const Parameter& parameter) {
      return parameter.syntax.starts_with(argument.name + " ");
    });
  };
  std::vector<GoalFlags> groups;
  const auto start_goal = [&](const std::string& node) {
    groups.emplace_back(node, invocation.angle_unit_rad());
  };
  if (invocation.has("NODE")) start_goal(invocation.text("NODE"));
  for (const Argument& argument : invocation.arguments()) {
    if (argument.name == "--and") start_goal(argument.value);
    if (!is_goal_flag(argument)) continue;
    if (groups.empty()) start_goal("");
    groups.back().add(argument);
  }

  std::vector<v1::Goal> goals;
  for (GoalFlags& group : groups) {
    goals.push_back(group.build());
    if (goals.back().node().empty() && !goals.back().has_center_of_mass()) {
      refuse("name the goal's node after the rig, as in 'arm tool --position 0.4,0,0.3'");
    }
  }
  return goals;
}

}  // namespace rigcast::cli
