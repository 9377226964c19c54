#include "common/ik/natural/floor.h"

#include <algorithm>

#include "common/ik/anatomy.h"

namespace rigcast::ik {
namespace {

double height_of(const Objective& objective, int node, const Eigen::Vector3d& point_in_node) {
  const Options& options = objective.problem().options;
  const Mechanism& mechanism = objective.mechanism();
  return options.anatomy->up.dot(mechanism.world_from_node(mechanism.anchor(node)) * point_in_node);
}

}  // namespace

std::optional<double> height_of_free_soles(const Objective& objective) {
  const Problem& problem = objective.problem();
  const double floor = problem.options.floor_height.value_or(problem.options.anatomy->rest_floor);
  std::optional<double> lowest;
  for (const Sole& sole : problem.options.anatomy->soles) {
    const auto places_sole = [&](const Goal& goal) {
      return blocks_of(goal).distance &&
             is_within(objective.skeleton(), goal.node, sole.points.front().node);
    };
    if (std::ranges::any_of(problem.goals, places_sole)) continue;
    for (const Sole::Point& point : sole.points) {
      lowest = std::min(lowest.value_or(kUnbounded),
                        height_of(objective, point.node, point.in_node) - point.radius - floor);
    }
  }
  return lowest;
}

void lift_body(double height, Objective& objective, Values& values) {
  const Anatomy& anatomy = *objective.problem().options.anatomy;
  Variables& variables = objective.variables();
  int axis = 0;
  for (int index = 0; index < std::ssize(variables.all()); ++index) {
    Variable& variable = variables[index];
    if (variable.joint != anatomy.root_joint || variable.kind != Variable::Kind::kDistance)
      continue;
    values[variable.value] += height * anatomy.root_rise[axis++];
    variable.range = {values[variable.value], values[variable.value]};
  }
}

// A goal that is met all the same is cleared afterwards, by judge_answer().
void judge_floor(const Objective& objective, std::span<const ClearanceRow> floor_rows,
                 Answer& answer) {
  constexpr double kTouchingShare = 1e-3;  // Of the rig's size.
  const std::vector<Goal>& goals = objective.problem().goals;
  answer.is_below_floor = false;
  for (const ClearanceRow& row : floor_rows) {
    const double height = height_of(objective, row.node, row.point_in_node) - row.offset;
    if (height < -row.tolerance) answer.is_below_floor = true;
    if (height > kTouchingShare * objective.skeleton().size) continue;
    for (std::size_t index = 0; index < goals.size(); ++index) {
      const int node = goals[index].node;
      Outcome& outcome = answer.goals[index].outcome;
      const bool is_in_line = node >= 0 && (is_within(objective.skeleton(), row.node, node) ||
                                            is_within(objective.skeleton(), node, row.node));
      if (is_in_line && outcome != Outcome::kOutOfReach) outcome = Outcome::kCollision;
    }
  }
}

}  // namespace rigcast::ik
