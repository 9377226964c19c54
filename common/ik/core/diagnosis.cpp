#include "common/ik/core/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "common/ik/core/reach.h"

namespace rigcast::ik {
namespace {

constexpr int kTrialIterations = 10;
// As a share of the error: a gain, or a slope, below this explains nothing.
constexpr double kTellingShare = 1e-3;
constexpr double kTouching = 1e-6;

}  // namespace

void Diagnosis::explain(Objective& objective, Descent& descent, const Level& level,
                        const Values& values, Stop stop, Evidence evidence, Answer& answer) {
  evidence_ = evidence;
  const double error = std::sqrt(objective.cost(level));
  const bool cut_short = stop == Stop::kOutOfIterations;
  const double held_gain = cut_short ? trial_gain(descent, {level}, values, error) : 0;
  const double free_gain =
      level.first_block > objective.constraint_blocks()
          ? trial_gain(descent, {.level = level, .ignores_holds = true}, values, error)
          : 0;
  objective.evaluate(values, level.end_block);
  find_blocked_columns(objective, descent, level, values);

  for (int index = level.first_block; index < level.end_block; ++index) {
    const Block& block = objective.blocks()[index];
    if (block.met()) continue;
    const bool blocked = name_blocking_joints(objective, index, answer);
    Outcome outcome = cut_short ? Outcome::kOutOfIterations : Outcome::kStalled;
    if (is_out_of_reach(objective, block)) {
      outcome = Outcome::kOutOfReach;
    } else if (free_gain > kTellingShare + 10 * held_gain) {
      outcome = Outcome::kPriorityConflict;
    } else if (blocked && held_gain < kTellingShare) {
      outcome = Outcome::kBlockedByLimits;
    }
    // Of a goal's two blocks, the one with the more definite cause speaks for it.
    Outcome& so_far = answer.goals[block.goal].outcome;
    so_far = so_far == Outcome::kReached ? outcome : std::min(so_far, outcome);
  }
}

// The share of the error that a few more steps would remove.
double Diagnosis::trial_gain(Descent& descent, const Stage& stage, const Values& values,
                             double error) {
  if (evidence_ == Evidence::kPredictions) return descent.predicted_share(stage, values);
  trial_ = values;
  int budget = kTrialIterations;
  descent.descend_monotone(stage, trial_, budget);
  return 1 - std::sqrt(descent.cost(stage, trial_)) / error;
}

void Diagnosis::find_blocked_columns(Objective& objective, Descent& descent, const Level& level,
                                     const Values& values) {
  const double least_slope = kTellingShare * std::sqrt(objective.cost(level));
  const std::span<const double> slopes = descent.slopes({level}, values);
  blocked_.assign(slopes.size(), false);
  for (std::size_t column = 0; column < slopes.size(); ++column) {
    const double room = slopes[column] < 0 ? -objective.lower()[column] : objective.upper()[column];
    blocked_[column] = room < kTouching && std::abs(slopes[column]) > least_slope;
  }
}

bool Diagnosis::name_blocking_joints(const Objective& objective, int block, Answer& answer) const {
  // A motor may move the goal only by way of a loop.
  const auto serves_block = [&](int column) {
    for (int loop = objective.clearance_blocks(); loop < objective.constraint_blocks(); ++loop) {
      if (objective.jacobian().moves(loop, column)) return true;
    }
    return objective.jacobian().moves(block, column);
  };
  bool any = false;
  for (const Variable& variable : objective.variables().all()) {
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      if (!blocked_[column] || !serves_block(column)) continue;
      any = true;
      const auto place = std::ranges::lower_bound(answer.blocking_joints, variable.joint);
      if (place == answer.blocking_joints.end() || *place != variable.joint) {
        answer.blocking_joints.insert(place, variable.joint);
      }
    }
  }
  return any;
}

}  // namespace rigcast::ik
