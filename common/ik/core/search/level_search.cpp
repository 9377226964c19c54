#include "common/ik/core/search/level_search.h"

#include <algorithm>
#include <cmath>

#include "common/ik/core/reach.h"
#include "common/ik/core/search/restarts.h"

namespace rigcast::ik {
namespace {

constexpr int kSearchIterations = 4000;
constexpr int kIterationsPerSolution = 600;
constexpr int kTransposeSlowness = 20;
// Where no pose meets the level, restarts can only improve on a failure.
constexpr int kUnreachableIterations = 100;

}  // namespace

int level_budget(const Options& options, Search search) {
  if (options.max_iterations > 0) return options.max_iterations;
  const int iterations = search == Search::kLocal
                             ? kLocalIterations
                             : kSearchIterations + kIterationsPerSolution * options.max_solutions;
  if (options.method != Method::kJacobianTranspose) return iterations;
  return std::min(kTransposeSlowness * iterations, kMaxIterations);
}

void LevelSearch::begin(Objective& objective, Descent& descent) {
  objective_ = &objective;
  descent_ = &descent;
  sampler_ = {};
  closest_miss_ = {};
}

Stop LevelSearch::search(Search search, const Stage& stage, Values& values, int& budget) {
  const Level& level = stage.level;
  search_ = search;
  SearchPolicy policy(search, kCoreEffort);
  if (search == Search::kLocal) return descend(policy, stage, values, budget);

  const int descent_share = std::max(kLocalIterations, budget / 8);
  start_ = values;
  Stop stop = within_share(policy.is_hasty() ? budget / 2 : descent_share, budget,
                           [&](int& left) { return descend(policy, stage, values, left); });
  if (stop == Stop::kMet) return stop;

  int share = budget - std::min(2 * descent_share, budget / 2);
  const auto is_unreachable = [&](const Block& block) {
    return !block.met() && is_out_of_reach(*objective_, block);
  };
  if (std::ranges::any_of(objective_->blocks(level), is_unreachable))
    share = std::min(share, kUnreachableIterations);
  if (!closest_miss_.empty()) {
    objective_->variables().load_nearest(closest_miss_, best_);
  } else if (within_share(share, budget,
                          [&](int& left) { return make_restarts(policy, stage, values, left); })) {
    values.swap(best_);
    return Stop::kMet;
  }

  // Nothing reaches. The best effort is the local one, unless a restart's clearly beats it.
  const auto polish = [&](Values& miss) {
    SearchPolicy local;
    return within_share(descent_share, budget,
                        [&](int& left) { return descend(local, stage, miss, left); });
  };
  if (policy.is_hasty()) {
    values = start_;
    stop = polish(values);
  }
  objective_->evaluate(values, level.end_block);
  const double local_cost = objective_->cost(level);
  if (stop == Stop::kMet || best_.empty() || !descent_->restore_holds(stage, best_)) return stop;
  const Stop other_stop = polish(best_);
  if (other_stop != Stop::kMet && !is_worth_jumping(level, local_cost)) return stop;
  values.swap(best_);
  return other_stop;
}

// The local attempts. Like a Descent, it leaves the objective evaluated at `values`. Their miss is
// kept there, so it does not compete with the restarts' for the policy's closest.
Stop LevelSearch::descend(SearchPolicy& policy, const Stage& stage, Values& values, int& budget) {
  const Stop stop = policy.is_hasty() ? descend_hastily(stage, values, budget)
                                      : descend_within_holds(stage, values, budget);
  if (stop == Stop::kMet) return stop;
  policy.end_with_miss(Start::kSeed, kUnbounded, stop == Stop::kStalled);
  if (policy.stage() != Start::kNudge) return stop;

  const double stalled_cost = objective_->cost(stage.level);
  attempt_ = values;
  nudge(*objective_, stage, sampler_, attempt_);
  const bool holds = descent_->restore_holds(stage, attempt_);
  const Stop second = holds ? descend_within_holds(stage, attempt_, budget) : stop;
  if (second != Stop::kMet) policy.end_with_miss(Start::kNudge, kUnbounded);
  if (holds && (second == Stop::kMet || is_worth_jumping(stage.level, stalled_cost))) {
    values.swap(attempt_);
    return second;
  }
  objective_->evaluate(values, stage.level.end_block);
  return stop;
}

// Holds that are hard to keep make every step short, even for joints that have nothing to do with
// them. So those joints get turns of their own, before and after the one in which all may move.
Stop LevelSearch::descend_within_holds(const Stage& stage, Values& values, int& budget) {
  if (stage.level.first_block == 0) return descent_->descend_monotone(stage, values, budget);
  const auto take_turn = [&](Stage::Freeze freeze, int share) {
    const Stage turn{stage.level, stage.serves_posture, freeze};
    return within_share(share, budget,
                        [&](int& left) { return descent_->descend_monotone(turn, values, left); });
  };
  if (stage.freeze != Stage::Freeze::kNone && take_turn(stage.freeze, budget / 3) == Stop::kMet) {
    return Stop::kMet;
  }
  const Stop stop = take_turn(Stage::Freeze::kNone, budget - budget / 4);
  if (stop == Stop::kMet || take_turn(Stage::Freeze::kAll, budget) == Stop::kMet) return Stop::kMet;
  return stop;
}

Stop LevelSearch::descend_hastily(const Stage& stage, Values& values, int& budget) {
  const Options& options = objective_->problem().options;
  if (options.method == Method::kDampedLeastSquares)
    return descent_->descend_nonmonotone(stage, values, budget);
  if (!descent_->restore_holds(stage, values)) return Stop::kStalled;
  return within_share(std::max(kLocalIterations, level_budget(options, search_) / 16), budget,
                      [&](int& left) { return descent_->descend_monotone(stage, values, left); });
}

bool LevelSearch::restart(const Stage& stage, int failures, Values& values, int& budget) {
  --budget;
  objective_->evaluate(values, stage.level.end_block);
  if (failures == 0) {
    redraw_all(*objective_, stage, sampler_, values);
  } else {
    redraw_failing(*objective_, stage, failures, sampler_, values);
  }
  if (descend_hastily(stage, values, budget) != Stop::kMet) return false;
  objective_->variables().turn_toward_seed(values);
  return true;
}

// Starts again and again from near `values`. `best_` is then the winning answer if it returns
// true; otherwise the closest miss, or empty if there was no time for any.
bool LevelSearch::make_restarts(SearchPolicy& policy, const Stage& stage, const Values& values,
                                int& budget) {
  const Variables& variables = objective_->variables();
  best_.clear();
  attempt_ = values;
  for (int failures = 1; budget > 0 && policy.begin_attempt(); ++failures) {
    if (restart(stage, failures, attempt_, budget)) {
      const double distance = variables.squared_distance(attempt_, variables.seed());
      if (policy.end_with_answer(Start::kRestart, distance)) best_ = attempt_;
      attempt_ = values;
      failures = 0;
    } else if (policy.end_with_miss(Start::kRestart, objective_->cost(stage.level)) &&
               !policy.has_answer()) {
      best_ = attempt_;
    }
  }
  return policy.has_answer();
}

bool LevelSearch::is_worth_jumping(const Level& level, double local_cost) const {
  const Block& block = objective_->blocks()[level.first_block];
  return std::sqrt(objective_->cost(level)) <
         kWorthJumping * std::sqrt(local_cost) - block.scale * block.tolerance;
}

}  // namespace rigcast::ik
