#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/cli/command.h"
#include "rigcast/v1/ik_service.pb.h"

// IK goals and solver options from flags, for ik, drag and pin.
namespace rigcast::cli {

// NODE, and the flags that describe its goal.
Parameters goal_parameters();
// --and, which starts another goal, and the options of the whole solve.
Parameters solver_parameters();

// A pose goal may still lack its targets, which rows of numbers then supply.
std::vector<v1::Goal> read_goals(const Invocation& invocation);

// The goals and options. Asks the server about the rig if joint values were given.
v1::SolveIkRequest read_problem(Invocation& in);

// What a goal takes from a row: x y z, then qx qy qz qw.
struct TargetShape {
  bool vector = false;
  bool rotation = false;

  [[nodiscard]] std::size_t width() const { return (vector ? 3 : 0) + (rotation ? 4 : 0); }
};

TargetShape target_shape(const v1::Goal& goal);
v1::Vector3 target_vector(v1::Goal goal);  // Its position, target or direction.
std::size_t row_width(const v1::SolveIkRequest& problem);

// Gives a pose goal these targets, for rows to fill in.
void give_targets(v1::Goal& goal, TargetShape shape);

// For rows without a header: goals that have no target yet all become positions, or all poses,
// whichever makes a row of this width. Refuses if neither does.
void fit_goals_to_width(v1::SolveIkRequest& problem, std::size_t width);

void set_targets(v1::SolveIkRequest& problem, std::span<const double> row);

// Such as "tool at 0.4,0,0.3".
std::string show_goal(const v1::Goal& goal, double angle_unit_rad);
std::string show_outcome(int outcome);

}  // namespace rigcast::cli
