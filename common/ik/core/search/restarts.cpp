#include "common/ik/core/search/restarts.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>

#include "common/model/limits.h"

namespace rigcast::ik {
namespace {

constexpr int kMaxGoalsAndConstraints = kMaxGoals + kMaxLoops + 1;
using GoalSet = std::bitset<kMaxGoalsAndConstraints>;

// None, if the stage freezes it.
GoalSet goals_moved_by(const Objective& objective, const Stage& stage, const Variable& variable) {
  GoalSet goals;
  for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
    if (is_frozen(objective, stage, column)) return {};
    const JacobianMatrix::Run run = objective.jacobian().run(column, stage.level.end_block);
    for (int index = run.first; index < run.end; ++index) {
      if (objective.jacobian().moves(index, column)) goals[objective.blocks()[index].goal] = true;
    }
  }
  return goals;
}

GoalSet failing_goals(const Objective& objective, const Stage& stage) {
  std::array<double, kMaxGoalsAndConstraints> costs{};
  for (const Block& block : objective.blocks().first(stage.level.end_block)) {
    costs.at(block.goal) += (block.residual - block.held_at).squaredNorm();
  }
  const double worst = std::ranges::max(costs);
  GoalSet goals;
  for (int goal = 0; goal < std::ssize(objective.goals()); ++goal)
    goals[goal] = costs.at(goal) > kFailingShare * worst;
  return goals;
}

}  // namespace

void nudge(Objective& objective, const Stage& stage, Sampler& sampler, Values& values) {
  objective.linearise(values);
  GoalSet unmet;
  for (const Block& block : objective.blocks(stage.level)) {
    if (!block.met()) unmet[block.goal] = true;
  }
  const std::span<const double> lower = objective.lower();
  // Each upper bound is read for the last time as its entry of the step is written.
  const std::span<double> step = objective.upper();
  for (const Variable& variable : objective.variables().all()) {
    const bool moves = variable.kind != Variable::Kind::kDistance &&
                       (goals_moved_by(objective, stage, variable) & unmet).any();
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      // Toward the side with more room, which is the way that a knee bends.
      const double bias = step[column] + lower[column];
      const bool upward = std::abs(bias) > 1e-9 ? bias > 0 : sampler.between(-1, 1) > 0;
      const double size = moves ? kNudgeRad * sampler.between(0.5, 1) : 0;
      step[column] = std::clamp(upward ? size : -size, lower[column], step[column]);
    }
  }
  objective.variables().advance(values, step, values);
}

void redraw_failing(Objective& objective, const Stage& stage, int failures, Sampler& sampler,
                    Values& values) {
  objective.linearise(values);
  const Variables& variables = objective.variables();
  const GoalSet failing = failing_goals(objective, stage);
  const auto role_of = [&](const Variable& variable) {
    const GoalSet moved = goals_moved_by(objective, stage, variable);
    return RestartRole{(moved & failing).any(), (moved & ~failing).any(), variable.carries_body};
  };
  const bool has_own = std::ranges::any_of(variables.all(), [&](const Variable& variable) {
    return role_of(variable).serves_only_failing();
  });
  for (const Variable& variable : variables.all()) {
    const Redraw redraw = redraw_for(role_of(variable), failures, has_own);
    if (redraw == Redraw::kResetToSeed) variables.reset(variable, values);
    if (redraw == Redraw::kDraw) variables.draw(variable, sampler, values);
  }
}

void redraw_all(Objective& objective, const Stage& stage, Sampler& sampler, Values& values) {
  objective.linearise(values);
  for (const Variable& variable : objective.variables().all()) {
    if (goals_moved_by(objective, stage, variable).any()) {
      objective.variables().draw(variable, sampler, values);
    }
  }
}

}  // namespace rigcast::ik
