#include "client/cli/flags/goals.h"

#include <algorithm>

#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

// The switch has no default, so that the compiler names a kind that is missing.
v1::Vector3& mutable_target_vector(v1::Goal& goal) {
  switch (goal.kind_case()) {
    case v1::Goal::kAim:
      return *goal.mutable_aim()->mutable_target();
    case v1::Goal::kAlign:
      return *goal.mutable_align()->mutable_direction();
    case v1::Goal::kPole:
      return *goal.mutable_pole()->mutable_target();
    case v1::Goal::kCenterOfMass:
      return *goal.mutable_center_of_mass()->mutable_position();
    case v1::Goal::kPose:
    case v1::Goal::KIND_NOT_SET:
      break;
  }
  return *goal.mutable_pose()->mutable_position();
}

bool lacks_target(const v1::Goal& goal) { return target_shape(goal).width() == 0; }

}  // namespace

TargetShape target_shape(const v1::Goal& goal) {
  switch (goal.kind_case()) {
    case v1::Goal::kAim:
    case v1::Goal::kAlign:
    case v1::Goal::kPole:
    case v1::Goal::kCenterOfMass:
      return {.vector = true};
    case v1::Goal::kPose:
    case v1::Goal::KIND_NOT_SET:
      break;
  }
  return {.vector = goal.pose().has_position(), .rotation = goal.pose().has_rotation()};
}

v1::Vector3 target_vector(v1::Goal goal) { return mutable_target_vector(goal); }

std::size_t row_width(const v1::SolveIkRequest& problem) {
  std::size_t width = 0;
  for (const v1::Goal& goal : problem.goals()) width += target_shape(goal).width();
  return width;
}

void give_targets(v1::Goal& goal, TargetShape shape) {
  if (shape.vector) goal.mutable_pose()->mutable_position();
  if (shape.rotation) goal.mutable_pose()->mutable_rotation()->set_w(1);
}

void fit_goals_to_width(v1::SolveIkRequest& problem, std::size_t width) {
  const std::size_t open = std::ranges::count_if(problem.goals(), lacks_target);
  const std::size_t for_positions = row_width(problem) + 3 * open;
  const std::size_t for_poses = row_width(problem) + 7 * open;
  if (width != for_positions && width != for_poses) {
    refuse("a row has {}, but the goals take {}", plural(width, "number"),
           open == 0
               ? fmt::to_string(for_poses)
               : fmt::format("{} (x,y,z) or {} (x,y,z,qx,qy,qz,qw)", for_positions, for_poses));
  }
  for (v1::Goal& goal : *problem.mutable_goals()) {
    if (lacks_target(goal)) give_targets(goal, {.vector = true, .rotation = width == for_poses});
  }
}

void set_targets(v1::SolveIkRequest& problem, std::span<const double> row) {
  for (v1::Goal& goal : *problem.mutable_goals()) {
    const TargetShape shape = target_shape(goal);
    if (shape.vector) mutable_target_vector(goal) = to_vector(row);
    if (shape.rotation) {
      *goal.mutable_pose()->mutable_rotation() = to_quaternion(row.subspan(shape.vector ? 3 : 0));
    }
    row = row.subspan(shape.width());
  }
}

std::string show_goal(const v1::Goal& goal, double angle_unit_rad) {
  std::string text = goal.node();
  if (goal.pose().has_position()) text += " at " + show(goal.pose().position());
  if (goal.pose().has_rotation())
    text += " rpy " + show_rpy(goal.pose().rotation(), angle_unit_rad);
  if (goal.has_aim()) text += " aimed at " + show(goal.aim().target());
  if (goal.has_align()) text += " along " + show(goal.align().direction());
  if (goal.has_pole()) text += " facing " + show(goal.pole().target());
  if (goal.has_center_of_mass()) {
    text += " centre of mass at " + show(goal.center_of_mass().position());
  }
  if (!goal.relative_to().empty()) text += " in " + goal.relative_to();
  return std::string(trim(text));
}

std::string show_outcome(int outcome) {
  return show_enum(v1::Outcome_Name(static_cast<v1::Outcome>(outcome)), "OUTCOME_");
}

}  // namespace rigcast::cli
