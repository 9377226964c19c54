#include "client/cli/flags/target_columns.h"

#include <algorithm>
#include <span>

#include "client/cli/flags/goals.h"
#include "client/cli/flags/input.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

using Columns = std::vector<CsvColumn>;

// Each is empty if the table has nothing of the kind.
struct GoalColumns {
  Columns vector;
  Columns rotation;  // Three are roll, pitch and yaw.
};

// All of them or none.
Columns find_columns(const CsvTable& table, const std::string& prefix,
                     const std::vector<std::string>& names, Quantity quantity) {
  Columns columns;
  std::string missing;
  for (const std::string& name : names) {
    if (const auto column = table.find(prefix + name, quantity)) {
      columns.push_back(*column);
    } else {
      missing = prefix + name;
    }
  }
  if (!columns.empty() && !missing.empty()) {
    refuse("{} has a column '{}' but none named '{}'", table.name(),
           table.header()[columns[0].index], missing);
  }
  return columns;
}

GoalColumns find_goal_columns(const CsvTable& table, const std::string& prefix) {
  GoalColumns found{find_columns(table, prefix, {"x", "y", "z"}, Quantity::kLength),
                    find_columns(table, prefix, {"qx", "qy", "qz", "qw"}, Quantity::kPlain)};
  if (found.rotation.empty())
    found.rotation = find_columns(table, prefix, {"roll", "pitch", "yaw"}, Quantity::kAngle);
  return found;
}

// Settles what each goal takes, and from where. Plain x, y and z are the first goal's.
std::vector<GoalColumns> match_header(const CsvTable& table, v1::SolveIkRequest& problem) {
  std::vector<GoalColumns> matches;
  std::vector<std::string> nodes;
  for (v1::Goal& goal : *problem.mutable_goals()) {
    GoalColumns found;
    if (std::ranges::find(nodes, goal.node()) == nodes.end()) {
      found = find_goal_columns(table, goal.node() + ".");
    }
    if (nodes.empty() && found.vector.empty() && found.rotation.empty()) {
      found = find_goal_columns(table, "");
    }
    if (goal.has_pose()) {
      give_targets(goal, {.vector = !found.vector.empty(), .rotation = !found.rotation.empty()});
    } else {
      found.rotation.clear();
    }
    if (target_shape(goal).width() == 0) {
      refuse("the header of {0} ({3}) has no columns for '{1}'; name them {2}{1}.x, {1}.y, {1}.z",
             table.name(), goal.node(), nodes.empty() ? "x, y, z or " : "",
             fmt::join(table.header(), ", "));
    }
    nodes.push_back(goal.node());
    matches.push_back(std::move(found));
  }
  return matches;
}

std::vector<GoalColumns> match_order(const CsvTable& table, v1::SolveIkRequest& problem) {
  in_context("file", table.name(), [&] { fit_goals_to_width(problem, table.column_count()); });
  std::size_t next = 0;
  const auto take = [&next](std::size_t count) {
    Columns columns(count);
    for (CsvColumn& column : columns) column.index = next++;
    return columns;
  };
  std::vector<GoalColumns> matches;
  for (const v1::Goal& goal : problem.goals()) {
    const TargetShape shape = target_shape(goal);
    matches.push_back({take(shape.vector ? 3 : 0), take(shape.rotation ? 4 : 0)});
  }
  return matches;
}

// Appends one goal's targets for one row, taking its numbers off the front of `numbers`.
void append_targets(const v1::Goal& goal, const GoalColumns& columns,
                    std::span<const double>& numbers, std::vector<double>& out) {
  const TargetShape shape = target_shape(goal);
  if (shape.vector) {
    const v1::Vector3 v = columns.vector.empty() ? target_vector(goal) : to_vector(numbers);
    out.insert(out.end(), {v.x(), v.y(), v.z()});
    numbers = numbers.subspan(columns.vector.size());
  }
  if (shape.rotation) {
    v1::Quaternion q = goal.pose().rotation();
    if (columns.rotation.size() == 3) q = quaternion_from_rpy(numbers, /*angle_unit_rad=*/1);
    if (columns.rotation.size() == 4) q = to_quaternion(numbers);
    if (q.x() == 0 && q.y() == 0 && q.z() == 0 && q.w() == 0) refuse("the quaternion is all zeros");
    out.insert(out.end(), {q.x(), q.y(), q.z(), q.w()});
    numbers = numbers.subspan(columns.rotation.size());
  }
}

}  // namespace

std::vector<double> read_targets(const CsvTable& table, v1::SolveIkRequest& problem) {
  const std::vector<GoalColumns> matches =
      table.header().empty() ? match_order(table, problem) : match_header(table, problem);
  Columns all;
  for (const GoalColumns& match : matches) {
    all.insert(all.end(), match.vector.begin(), match.vector.end());
    all.insert(all.end(), match.rotation.begin(), match.rotation.end());
  }
  if (all.empty()) refuse("{} has no columns named x, y and z", table.name());

  const std::vector<double> numbers = table.take_numbers(all);
  std::span<const double> rest = numbers;
  std::vector<double> targets;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    try {
      for (int i = 0; i < problem.goals_size(); ++i) {
        append_targets(problem.goals(i), matches[i], rest, targets);
      }
    } catch (const Error& error) {
      refuse("{}, line {}: {}", table.name(), table.line_of(row), error.what());
    }
  }
  return targets;
}

}  // namespace rigcast::cli
