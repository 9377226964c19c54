#include "ik/core.h"

#include <algorithm>
#include <cmath>

#include "ik/reach.h"
#include "ik/restarts.h"
#include "kinematics/pose.h"

namespace rigcast::ik {
namespace {

// Iterations for a level, by default.
constexpr int kLocalIterations = 300;
constexpr int kSearchIterations = 4000;
constexpr int kIterationsPerSolution = 600;
constexpr int kTransposeSlowness = 20;
// Where no pose meets the level, restarts can only improve on a failure.
constexpr int kHopelessIterations = 100;
// The nearest search chooses among this many answers.
constexpr int kNearestCandidates = 6;

// Iterations for the styles, by default. A drag goes on where its last step left off.
constexpr int kStyleIterations = 90;
constexpr int kStyleIterationsAfterLatent = 6;

// Runs `work` on no more than `share` of the budget.
template <class Work>
auto within_share(int share, int& budget, Work work) {
  int left = std::min(share, budget);
  budget -= left;
  const auto result = work(left);
  budget += left;
  return result;
}

}  // namespace

void Core::prepare(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
                   std::span<const double> pose) {
  skeleton_ = &skeleton;
  selection_ = &selection;
  options_ = &problem.options;
  objective_.build(skeleton, problem, selection, pose);
}

void Core::solve(Search search, Answer& answer, const Cancelled& cancelled) {
  for (const int joint : selection_->joints()) {
    clamp_to_limits(skeleton_->joints[joint], answer.pose);
  }
  search_ = search;
  draws_ = {};
  objective_.variables().set_seed(answer.pose);
  objective_.start_over();
  values_ = objective_.variables().seed();
  answer.goals.assign(objective_.problem().goals.size(), {});
  answer.blocking_joints.clear();
  answer.trace.clear();
  answer.iterations = 0;

  const auto spend = [&](auto work) {
    descent_.begin(objective_, options_->method, options_->trace ? &answer.trace : nullptr,
                   cancelled);
    int budget = level_budget();
    work(budget);
    answer.iterations += level_budget() - budget;
  };
  const bool styled = !options_->styles.empty();
  if (styled) {
    styling_.begin(objective_, descent_, search, answer.pose, cancelled);
    spend([&](int& budget) { styling_.start(values_, budget); });
  }
  bool all_met = true;
  for (const Level& level : objective_.levels()) {
    Stop stop = Stop::kMet;
    spend([&](int& budget) { stop = search_level(level, budget); });
    if (stop == Stop::kMet) continue;
    all_met = false;
    descent_.stop_tracing();
    objective_.evaluate(values_, level.end_block);
    diagnosis_.explain(objective_, descent_, level, values_, stop, answer);
    objective_.hold(level);
  }
  if (styled) {
    spend([&](int& budget) { serve_styles(budget); });
    styling_.report(answer.latents);
  } else if (!options_->posture.joints.empty()) {
    spend([&](int& budget) { serve_posture(values_, budget); });
  }
  int solutions = 0;
  if (all_met && options_->max_solutions > 0) {
    spend([&](int& budget) { solutions = gather_solutions(budget); });
  }
  report(solutions, answer);
}

int Core::level_budget() const {
  if (options_->max_iterations > 0) return options_->max_iterations;
  const int iterations = search_ == Search::kLocal
                             ? kLocalIterations
                             : kSearchIterations + kIterationsPerSolution * options_->max_solutions;
  if (options_->method != Method::kJacobianTranspose) return iterations;
  return std::min(kTransposeSlowness * iterations, kMaxIterations);
}

Stage Core::stage_for(const Level& level) const {
  const bool any_unmet =
      std::ranges::any_of(objective_.blocks().first(level.first_block), &Block::held_unmet);
  return {.level = level, .spare = any_unmet ? Stage::Spare::kUnmet : Stage::Spare::kNone};
}

Stop Core::search_level(const Level& level, int& budget) {
  const Stage stage = stage_for(level);
  if (search_ == Search::kLocal) return descend(stage, values_, budget);

  const int descent_share = std::max(kLocalIterations, budget / 8);
  const auto descend_from = [&](Values& values) {
    return within_share(descent_share, budget,
                        [&](int& share) { return descend(stage, values, share); });
  };
  start_ = values_;
  Stop stop = search_ == Search::kFastest
                  ? within_share(budget / 2, budget,
                                 [&](int& share) { return attempt(stage, values_, share); })
                  : descend_from(values_);
  if (stop == Stop::kMet) {
    objective_.variables().turn_toward_seed(values_);
    return stop;
  }

  const bool hopeless = std::ranges::any_of(objective_.blocks(level), [&](const Block& block) {
    return !block.met() && is_out_of_reach(objective_, block);
  });
  const int share = budget - std::min(2 * descent_share, budget / 2);
  if (within_share(hopeless ? std::min(share, kHopelessIterations) : share, budget,
                   [&](int& left) { return restart(stage, left); })) {
    values_.swap(best_);
    return Stop::kMet;
  }

  // The best effort is the local one unless a restart clearly beats it, so that solving again
  // from an answer leaves it where it is.
  if (search_ == Search::kFastest) {
    values_ = start_;
    stop = descend_from(values_);
  }
  objective_.evaluate(values_, level.end_block);
  const double local_cost = objective_.cost(level);
  if (stop == Stop::kMet || best_.empty() || !descent_.restore_holds(stage, best_)) return stop;
  const Stop other_stop = descend_from(best_);
  if (other_stop == Stop::kMet || is_clearly_lower(level, objective_.cost(level), local_cost)) {
    values_.swap(best_);
    objective_.variables().turn_toward_seed(values_);
    return other_stop;
  }
  return stop;
}

// The local search. Like a Descent, it leaves the objective evaluated at `values`.
Stop Core::descend(const Stage& stage, Values& values, int& budget) {
  const Stop stop = settle_within_holds(stage, values, budget);
  if (stop != Stop::kStalled) return stop;

  const double stalled_cost = objective_.cost(stage.level);
  nudged_ = values;
  nudge(objective_, stage, draws_, nudged_);
  if (descent_.restore_holds(stage, nudged_)) {
    const Stop second = settle_within_holds(stage, nudged_, budget);
    if (second == Stop::kMet ||
        is_clearly_lower(stage.level, objective_.cost(stage.level), stalled_cost)) {
      values.swap(nudged_);
      return second;
    }
  }
  objective_.evaluate(values, stage.level.end_block);
  return stop;
}

// Holds that are hard to keep make every step short, even for joints that have nothing to do with
// them. So those joints get turns of their own, before and after the one in which all may move.
Stop Core::settle_within_holds(const Stage& stage, Values& values, int& budget) {
  if (stage.level.first_block == 0) return descent_.settle(stage, values, budget);
  const auto settle = [&](Stage::Spare spare, int share) {
    const Stage turn{stage.level, stage.serves_posture, spare};
    return within_share(share, budget,
                        [&](int& left) { return descent_.settle(turn, values, left); });
  };
  if (stage.spare != Stage::Spare::kNone && settle(stage.spare, budget / 3) == Stop::kMet) {
    return Stop::kMet;
  }
  const Stop stop = settle(Stage::Spare::kNone, budget - budget / 4);
  if (stop == Stop::kMet || settle(Stage::Spare::kAll, budget) == Stop::kMet) return Stop::kMet;
  return stop;
}

Stop Core::attempt(const Stage& stage, Values& values, int& budget) {
  if (options_->method == Method::kDampedLeastSquares) return descent_.dash(stage, values, budget);
  if (!descent_.restore_holds(stage, values)) return Stop::kStalled;
  return within_share(std::max(kLocalIterations, level_budget() / 16), budget,
                      [&](int& share) { return descent_.settle(stage, values, share); });
}

// Starts again and again from near `values_`. `best_` is then the nearest answer if it returns
// true; otherwise the closest miss, or empty if there was no time for any.
bool Core::restart(const Stage& stage, int& budget) {
  const Variables& variables = objective_.variables();
  const int wanted = search_ == Search::kFastest ? 1 : kNearestCandidates;
  int found = 0;
  double best_score = kUnbounded;
  best_.clear();
  attempt_ = values_;
  for (int failures = 1; budget > 0 && found < wanted; ++failures) {
    --budget;
    redraw_failing(objective_, stage, failures, draws_, attempt_);
    const bool met = attempt(stage, attempt_, budget) == Stop::kMet;
    if (met) {
      variables.turn_toward_seed(attempt_);
      if (found++ == 0) best_score = kUnbounded;
    } else if (found > 0) {
      continue;
    }
    const double score =
        met ? variables.squared_distance(attempt_, variables.seed()) : objective_.cost(stage.level);
    if (score < best_score) {
      best_score = score;
      best_ = attempt_;
    }
    if (met && found < wanted) {
      attempt_ = values_;
      objective_.evaluate(attempt_, stage.level.end_block);
      failures = 0;
    }
  }
  return found > 0;
}

bool Core::is_clearly_lower(const Level& level, double cost, double than) const {
  const Block& block = objective_.blocks()[level.first_block];
  return std::sqrt(cost) < 0.999 * std::sqrt(than) - block.scale * block.tolerance;
}

void Core::serve_posture(Values& values, int& budget) {
  const int blocks = static_cast<int>(objective_.blocks().size());
  Stage stage = stage_for({blocks, blocks});
  stage.serves_posture = true;
  const int share = options_->max_iterations > 0 ? budget : kLocalIterations;
  within_share(share, budget, [&](int& left) { return settle_within_holds(stage, values, left); });
}

// As for a posture, the joints of an unmet goal are first spared, and then tried.
void Core::serve_styles(int& budget) {
  const int blocks = static_cast<int>(objective_.blocks().size());
  const Stage stage = stage_for({blocks, blocks});
  const bool carries_on = search_ == Search::kLocal && !options_->styles.front().latent.empty();
  int share = carries_on ? kStyleIterationsAfterLatent : kStyleIterations;
  if (options_->max_iterations > 0) share = budget;
  within_share(share, budget, [&](int& left) {
    styling_.settle(stage, values_, left);
    if (stage.spare != Stage::Spare::kNone) styling_.settle({stage.level}, values_, left);
    return left;
  });
}

int Core::gather_solutions(int& budget) {
  const Stage stage{{0, static_cast<int>(objective_.blocks().size())}};
  int count = 0;
  keep_if_new(values_, count);
  attempt_ = values_;
  for (int failures = 0; search_ != Search::kLocal && budget > 0;) {
    --budget;
    objective_.evaluate(attempt_, stage.level.end_block);
    if (failures == 0) {
      redraw_all(objective_, stage, draws_, attempt_);
    } else {
      redraw_failing(objective_, stage, failures, draws_, attempt_);
    }
    failures = attempt(stage, attempt_, budget) == Stop::kMet ? 0 : failures + 1;
    if (failures > 0) continue;
    objective_.variables().turn_toward_seed(attempt_);
    if (!options_->posture.joints.empty()) serve_posture(attempt_, budget);
    keep_if_new(attempt_, count);
  }
  values_ = solutions_.front();
  return count;
}

void Core::keep_if_new(const Values& solution, int& count) {
  const Variables& variables = objective_.variables();
  const auto is_same = [&](const Values& kept) { return !variables.distinct(kept, solution); };
  if (std::any_of(solutions_.begin(), solutions_.begin() + count, is_same)) return;
  if (std::ssize(solutions_) <= count) solutions_.resize(count + 1);
  solutions_[count] = solution;
  const auto distance = [&](int index) {
    return variables.squared_distance(solutions_[index], variables.seed());
  };
  for (int index = count; index > 0 && distance(index) < distance(index - 1); --index) {
    solutions_[index].swap(solutions_[index - 1]);
  }
  count = std::min(count + 1, options_->max_solutions);
}

// Judges the very numbers that are returned, whatever the search believed of them.
void Core::report(int solutions, Answer& answer) {
  const std::span<const int> joints = selection_->joints();
  answer.solutions.resize(solutions);
  for (int index = 0; index < solutions; ++index) {
    objective_.variables().store(solutions_[index], answer.pose);
    answer.solutions[index].resize(packed_width(*skeleton_, joints));
    pack(*skeleton_, joints, answer.pose, answer.solutions[index]);
  }
  objective_.variables().store(values_, answer.pose);
  objective_.evaluate(values_, static_cast<int>(objective_.blocks().size()));
  for (const Block& block : objective_.blocks()) {
    GoalResult& result = answer.goals[block.goal];
    (block.is_angle ? result.rotation_error_rad : result.position_error) = block.error;
  }

  answer.outcome = Outcome::kReached;
  for (const Block& block : objective_.blocks()) {
    GoalResult& result = answer.goals[block.goal];
    if (result.position_error <= position_tolerance(*skeleton_, *options_) &&
        result.rotation_error_rad <= options_->rotation_tolerance_rad) {
      result.outcome = Outcome::kReached;
    } else if (result.reached()) {
      result.outcome = Outcome::kStalled;
    }
    if (answer.outcome == Outcome::kReached) answer.outcome = result.outcome;
  }
  if (answer.outcome == Outcome::kReached) answer.blocking_joints.clear();
}

}  // namespace rigcast::ik
