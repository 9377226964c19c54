#include "common/ik/core/core.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/ik/constraints/acceptance.h"
#include "common/ik/constraints/motion_caps.h"
#include "common/ik/core/allowance.h"
#include "common/ik/core/reach.h"
#include "common/ik/core/restarts.h"
#include "common/ik/natural/floor.h"
#include "common/kinematics/pose.h"

namespace rigcast::ik {
namespace {

// Iterations for a level, by default.
constexpr int kLocalIterations = 300;
constexpr int kSearchIterations = 4000;
constexpr int kIterationsPerSolution = 600;
constexpr int kTransposeSlowness = 20;
// Where no pose meets the level, restarts can only improve on a failure.
constexpr int kUnreachableIterations = 100;
// The nearest search chooses among this many answers.
constexpr int kNearestCandidates = 6;
// A drag goes on where its last step left off, so a few iterations serve for its posture.
constexpr int kSmallStepPostureIterations = 6;

// A goal that a compromise leaves this many limb lengths away gets no restarts, and its last steps
// go on only while each gains this share of the cost.
constexpr double kHopelessLengths = 0.1;
constexpr double kCompromiseGainShare = 3e-4;
constexpr int kCompromiseIterations = 20;

// Iterations for the styles, by default. A drag goes on where its last step left off.
constexpr int kStyleIterations = 90;
constexpr int kStyleIterationsAfterLatent = 6;

constexpr int kStandingRounds = 8;
// Soles this near the floor, as a share of the rig's size, stand on it.
constexpr double kStandingShare = 3e-4;

}  // namespace

void Core::prepare(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
                   std::span<const double> pose) {
  skeleton_ = &skeleton;
  selection_ = &selection;
  options_ = &problem.options;
  objective_.build(skeleton, problem, selection, pose);
}

void Core::begin(Search search, Answer& answer, const Cancelled& cancelled) {
  if (options_->time_step_s) objective_.variables().load(answer.pose, start_);
  for (const int joint : selection_->joints()) {
    clamp_to_limits(skeleton_->joints[joint], answer.pose);
  }
  search_ = search;
  cancelled_ = &cancelled;
  sampler_ = {};
  closest_miss_ = {};
  if (!options_->posture.joints.empty()) objective_.variables().set_posture(options_->posture.pose);
  objective_.variables().set_seed(answer.pose);
  if (options_->time_step_s) charge_for_clamping(start_);
  objective_.start_over();
  values_ = objective_.variables().seed();
  answer.goals.assign(objective_.goals().size(), {});
  answer.blocking_joints.clear();
  answer.trace.clear();
  answer.iterations = 0;
}

// A real joint that stands beyond its limits needs time to get back within them.
void Core::charge_for_clamping(const Values& given_seed) {
  Variables& variables = objective_.variables();
  for (int index = 0; index < std::ssize(variables.all()); ++index) {
    Variable& variable = variables[index];
    variable.used_move = Variables::distance_between(variable, given_seed, variables.seed());
    if (variable.used_move <= variable.max_move + kRotationLimitSlackRad) continue;
    refuse(
        "joint '{}' starts {:.3g} beyond its limits, which is more than it may move in the time "
        "step; bring it within them first",
        skeleton_->joints[variable.joint].name, variable.used_move);
  }
  variables.allow_motion(kUnbounded);
}

bool Core::accept(Answer& answer) {
  objective_.variables().load(answer.pose, values_);
  answer.goals.resize(objective_.problem().goals.size());
  objective_.measure(values_, answer.goals);
  answer.trace.clear();
  answer.solutions.clear();
  judge_answer(*skeleton_, objective_.problem(), selection_->joints(), answer);
  return answer.outcome == Outcome::kReached;
}

void Core::measure(Outcome shortfall, Answer& answer, const Cancelled& cancelled) {
  begin(Search::kLocal, answer, cancelled);
  for (GoalResult& result : answer.goals) result.outcome = shortfall;
  report(0, answer);
}

bool Core::meet_constraints(Answer& answer, const Cancelled& cancelled) {
  begin(Search::kLocal, answer, cancelled);
  const int blocks = objective_.constraint_blocks();
  bool met = false;
  spend(answer, [&](int& /*budget*/) {
    met = descent_.restore_holds({{blocks, blocks}}, values_);
  });
  objective_.variables().store(values_, answer.pose);
  return met;
}

void Core::redraw(std::span<const int> joints, Sampler& sampler, std::span<double> pose) {
  const Variables& variables = objective_.variables();
  variables.load(pose, attempt_);
  for (const Variable& variable : variables.all()) {
    if (!variable.carries_body && std::ranges::binary_search(joints, variable.joint)) {
      variables.draw(variable, sampler, attempt_);
    }
  }
  variables.store(attempt_, pose);
}

void Core::solve(Search search, Answer& answer, const Cancelled& cancelled,
                 const Steering& steering) {
  begin(search, answer, cancelled);
  closest_miss_ = steering.closest_miss;
  const bool leaves_seed = search != Search::kLocal || !steering.start.empty();
  if (options_->natural && leaves_seed && !keeps_seed(*options_)) {
    objective_.variables().narrow_ranges();
    values_ = objective_.variables().seed();
  }
  if (!steering.start.empty()) objective_.variables().load_nearest(steering.start, values_);
  if (!options_->styles.empty()) {
    serve_with_styles(leaves_seed, answer);
    return report(0, answer);
  }
  if (options_->natural) {
    solve_naturally(search != Search::kLocal && !keeps_seed(*options_), answer);
    return report(0, answer);
  }
  conclude(serve_levels(leaves_seed, answer), steering, answer);
}

bool Core::reaches_locally(Answer& answer, const Cancelled& cancelled) {
  begin(Search::kLocal, answer, cancelled);
  for (const Level& level : objective_.levels()) {
    Stop stop = Stop::kMet;
    spend(answer, [&](int& budget) { stop = search_level(level, budget); });
    if (stop != Stop::kMet) return false;
  }
  conclude(true, {}, answer);
  return true;
}

void Core::conclude(bool all_met, const Steering& steering, Answer& answer) {
  if (!options_->posture.joints.empty()) {
    spend(answer, [&](int& budget) { serve_posture(values_, budget); });
  }
  finish(all_met, steering, answer);
}

bool Core::finish_compromise(std::span<const double> compromise, Answer& answer,
                             const Cancelled& cancelled) {
  begin(Search::kLocal, answer, cancelled);
  const Stage stage{.level = objective_.levels().back(), .least_gain_share = kCompromiseGainShare};
  const Level& level = stage.level;
  objective_.evaluate(values_, level.end_block);
  const double seed_cost =
      objective_.satisfied(level.first_block) ? objective_.cost(level) : kUnbounded;
  objective_.variables().load_nearest(compromise, best_);
  objective_.variables().turn_toward_seed(best_);
  const auto is_far = [&](const Block& block) {
    return std::ranges::any_of(objective_.blocks(level), [&](const Block& other) {
      return other.goal == block.goal && !other.is_angle &&
             other.residual.norm() > kHopelessLengths;
    });
  };
  bool is_hopeless = false;
  Stop stop = Stop::kStalled;
  spend(answer, [&](int& budget) {
    const Stop upper = descent_.descend_monotone({{0, level.first_block}}, best_, budget);
    objective_.evaluate(best_, level.end_block);
    is_hopeless = upper == Stop::kMet && std::ranges::all_of(objective_.blocks(level), is_far);
    // Solving again from an answer leaves it where it is.
    if (!is_hopeless || !is_clearly_lower(level, objective_.cost(level), seed_cost)) return;
    values_.swap(best_);
    stop = within_share(kCompromiseIterations, budget,
                        [&](int& left) { return descent_.descend_monotone(stage, values_, left); });
  });
  if (!is_hopeless) return false;
  give_up_on(level, stop, Diagnosis::Evidence::kTrials, answer);
  conclude(false, {}, answer);
  return true;
}

// True if all are met.
bool Core::serve_levels(bool turns_toward_seed, Answer& answer) {
  bool all_met = true;
  for (const Level& level : objective_.levels()) {
    Stop stop = Stop::kMet;
    spend(answer, [&](int& budget) { stop = search_level(level, budget); });
    if (turns_toward_seed) objective_.variables().turn_toward_seed(values_);
    if (stop == Stop::kMet) continue;
    all_met = false;
    give_up_on(level, stop, Diagnosis::Evidence::kTrials, answer);
  }
  return all_met;
}

// Setting a body on the floor moves it off its goals, and meeting those changes its legs a little.
void Core::serve_with_styles(bool turns_toward_seed, Answer& answer) {
  styling_.begin(objective_, descent_, search_, answer.pose, *cancelled_);
  spend(answer, [&](int& budget) { styling_.start(values_, budget); });
  for (int round = 0;; ++round) {
    serve_levels(turns_toward_seed, answer);
    spend(answer, [&](int& budget) { serve_styles(budget); });
    if (!selection_->stands() || round == kStandingRounds) break;
    objective_.evaluate(values_, static_cast<int>(objective_.blocks().size()));
    const double height = height_of_free_soles(objective_).value_or(0);
    if (std::abs(height) < kStandingShare * skeleton_->size) break;
    lift_body(-height, objective_, values_);
    objective_.start_over();
    answer.goals.assign(objective_.goals().size(), {});
    answer.blocking_joints.clear();
    search_ = Search::kLocal;
  }
  styling_.report(answer.latents);
}

void Core::solve_step(Continuity* continuity, Answer& answer, const Cancelled& cancelled) {
  begin(Search::kLocal, answer, cancelled);
  double allowance_rad = kUnbounded;
  if (continuity != nullptr) {
    if (continuity->home.size() != answer.pose.size()) continuity->home = answer.pose;
    if (continuity->seed.size() != answer.pose.size()) continuity->seed = answer.pose;
    objective_.evaluate(values_, last_stage().level.end_block);
    allowance_rad = motion_allowance_rad(objective_, *continuity);
    tracker_.begin(objective_, descent_, continuity->home, continuity->seed, allowance_rad);
    continuity->seed = answer.pose;
  } else {
    tracker_.begin(objective_, descent_, answer.pose, answer.pose, allowance_rad);
  }
  if (options_->natural) {
    step_naturally(continuity != nullptr ? continuity->home : answer.pose, allowance_rad, answer);
  } else {
    track(continuity != nullptr, allowance_rad, answer);
  }
  if (continuity == nullptr) return;
  remember_step(objective_, *continuity);
  // What a cap held back of a large step is made up for in the next ones.
  continuity->unused_allowance_rad = tracker_.is_at_a_cap(values_) ? allowance_rad : 0;
}

void Core::track(bool returns_home, double allowance_rad, Answer& answer) {
  const auto spend_exactly = [&](auto work) {
    spend(answer, [&](int& budget) {
      descent_.solve_steps_exactly();
      work(budget);
    });
  };
  bool all_met = true;
  for (const Level& level : objective_.levels()) {
    Stop stop = Stop::kMet;
    spend_exactly([&](int& budget) { stop = tracker_.serve(stage_for(level), values_, budget); });
    if (stop == Stop::kMet) continue;
    all_met = false;
    // The allowance is no limit of the user's: a goal that only it holds back is still on its way.
    objective_.variables().allow_motion(kUnbounded);
    give_up_on(level, Stop::kOutOfIterations, Diagnosis::Evidence::kPredictions, answer);
    objective_.variables().allow_motion(allowance_rad);
  }
  if (!options_->posture.joints.empty()) {
    spend_exactly([&](int& budget) {
      within_share(tracker_.is_small_step() ? kSmallStepPostureIterations : budget, budget,
                   [&](int& left) { return serve_posture(values_, left); });
    });
  }
  if (returns_home) {
    spend_exactly([&](int& budget) { tracker_.return_home(last_stage(), values_, budget); });
  }
  finish(all_met, {}, answer);
}

// Says why the level's goals are unmet, and holds them where they are.
void Core::give_up_on(const Level& level, Stop stop, Diagnosis::Evidence evidence, Answer& answer) {
  descent_.stop_tracing();
  objective_.evaluate(values_, level.end_block);
  if (options_->explains_misses)
    diagnosis_.explain(objective_, descent_, level, values_, stop, evidence, answer);
  objective_.hold(level);
}

void Core::finish(bool all_met, const Steering& steering, Answer& answer) {
  int solutions = 0;
  if (all_met && options_->max_solutions > 0) {
    spend(answer,
          [&](int& budget) { solutions = gather_solutions(steering, answer.pose, budget); });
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
  return {.level = level, .freeze = any_unmet ? Stage::Freeze::kUnmet : Stage::Freeze::kNone};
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
  if (stop == Stop::kMet) return stop;

  const bool unreachable = std::ranges::any_of(objective_.blocks(level), [&](const Block& block) {
    return !block.met() && is_out_of_reach(objective_, block);
  });
  const int share = budget - std::min(2 * descent_share, budget / 2);
  if (!closest_miss_.empty()) {
    objective_.variables().load_nearest(closest_miss_, best_);
  } else if (within_share(unreachable ? std::min(share, kUnreachableIterations) : share, budget,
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
    return other_stop;
  }
  return stop;
}

// The local search. Like a Descent, it leaves the objective evaluated at `values`.
Stop Core::descend(const Stage& stage, Values& values, int& budget) {
  const Stop stop = descend_within_holds(stage, values, budget);
  if (stop != Stop::kStalled) return stop;

  const double stalled_cost = objective_.cost(stage.level);
  nudged_ = values;
  nudge(objective_, stage, sampler_, nudged_);
  if (descent_.restore_holds(stage, nudged_)) {
    const Stop second = descend_within_holds(stage, nudged_, budget);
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
Stop Core::descend_within_holds(const Stage& stage, Values& values, int& budget) {
  if (stage.level.first_block == 0) return descent_.descend_monotone(stage, values, budget);
  const auto take_turn = [&](Stage::Freeze freeze, int share) {
    const Stage turn{stage.level, stage.serves_posture, freeze};
    return within_share(share, budget,
                        [&](int& left) { return descent_.descend_monotone(turn, values, left); });
  };
  if (stage.freeze != Stage::Freeze::kNone && take_turn(stage.freeze, budget / 3) == Stop::kMet) {
    return Stop::kMet;
  }
  const Stop stop = take_turn(Stage::Freeze::kNone, budget - budget / 4);
  if (stop == Stop::kMet || take_turn(Stage::Freeze::kAll, budget) == Stop::kMet) return Stop::kMet;
  return stop;
}

Stop Core::attempt(const Stage& stage, Values& values, int& budget) {
  if (options_->method == Method::kDampedLeastSquares)
    return descent_.descend_nonmonotone(stage, values, budget);
  if (!descent_.restore_holds(stage, values)) return Stop::kStalled;
  return within_share(std::max(kLocalIterations, level_budget() / 16), budget,
                      [&](int& share) { return descent_.descend_monotone(stage, values, share); });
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
    redraw_failing(objective_, stage, failures, sampler_, attempt_);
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

// It holds every goal, and has none of its own.
Stage Core::last_stage() const {
  const int blocks = static_cast<int>(objective_.blocks().size());
  return stage_for({blocks, blocks});
}

Stop Core::serve_posture(Values& values, int& budget) {
  Stage stage = last_stage();
  stage.serves_posture = true;
  const int share = options_->max_iterations > 0 ? budget : kLocalIterations;
  return within_share(share, budget,
                      [&](int& left) { return descend_within_holds(stage, values, left); });
}

// As for a posture, the joints of an unmet goal are first frozen, and then freed.
void Core::serve_styles(int& budget) {
  const Stage stage = last_stage();
  const bool carries_on = search_ == Search::kLocal && !options_->styles.front().latent.empty();
  int share = carries_on ? kStyleIterationsAfterLatent : kStyleIterations;
  if (options_->max_iterations > 0) share = budget;
  within_share(share, budget, [&](int& left) {
    styling_.minimise(stage, values_, left);
    if (stage.freeze != Stage::Freeze::kNone) styling_.minimise({stage.level}, values_, left);
    return left;
  });
}

// `pose` is scratch, but for the joints that stay still.
int Core::gather_solutions(const Steering& steering, Pose& pose, int& budget) {
  const Stage stage{{0, static_cast<int>(objective_.blocks().size())}};
  int count = 0;
  const auto offer = [&](const Values& solution) {
    if (steering.admits) objective_.variables().store(solution, pose);
    if (!steering.admits || steering.admits(pose)) keep_if_new(solution, count);
  };
  offer(values_);
  attempt_ = values_;
  for (int failures = 0; search_ != Search::kLocal && budget > 0;) {
    --budget;
    objective_.evaluate(attempt_, stage.level.end_block);
    if (failures == 0) {
      redraw_all(objective_, stage, sampler_, attempt_);
    } else {
      redraw_failing(objective_, stage, failures, sampler_, attempt_);
    }
    failures = attempt(stage, attempt_, budget) == Stop::kMet ? 0 : failures + 1;
    if (failures > 0) continue;
    objective_.variables().turn_toward_seed(attempt_);
    if (!options_->posture.joints.empty()) serve_posture(attempt_, budget);
    offer(attempt_);
  }
  if (count > 0) values_ = solutions_.front();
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
  answer.goals.resize(objective_.problem().goals.size());
  judge_floor(objective_, selection_->floor_rows(), answer);
  judge_answer(*skeleton_, objective_.problem(), joints, answer);
}

}  // namespace rigcast::ik
