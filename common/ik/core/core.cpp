#include "common/ik/core/core.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/ik/constraints/acceptance.h"
#include "common/ik/constraints/motion_caps.h"
#include "common/ik/natural/floor.h"
#include "common/kinematics/pose.h"

namespace rigcast::ik {
namespace {

// A goal that a compromise leaves this many limb lengths away gets no restarts, and its last steps
// go on only while each gains this share of the cost.
constexpr double kHopelessLengths = 0.1;
constexpr double kCompromiseGainShare = 3e-4;
constexpr int kCompromiseIterations = 20;
// A seed whose error is within this of a compromise's is descended from, and then kept unless the
// compromise has less than this share of its error.
constexpr double kNearlyAsGoodLengths = 0.25;
constexpr double kCompromiseWorthJumping = 0.99;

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
  if (options_->time_step_s) objective_.variables().load(answer.pose, scratch_);
  for (const int joint : selection_->joints()) {
    clamp_to_limits(skeleton_->joints[joint], answer.pose);
  }
  search_ = search;
  cancelled_ = &cancelled;
  level_search_.begin(objective_, descent_);
  if (!options_->posture.joints.empty()) objective_.variables().set_posture(options_->posture.pose);
  objective_.variables().set_seed(answer.pose);
  if (options_->time_step_s) charge_for_clamping(scratch_);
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
  variables.load(pose, scratch_);
  for (const Variable& variable : variables.all()) {
    if (!variable.carries_body && std::ranges::binary_search(joints, variable.joint)) {
      variables.draw(variable, sampler, scratch_);
    }
  }
  variables.store(scratch_, pose);
}

void Core::solve(Search search, Answer& answer, const Cancelled& cancelled,
                 const Steering& steering) {
  begin(search, answer, cancelled);
  level_search_.skip_restarts(steering.closest_miss);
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
  const double seed_error = std::sqrt(objective_.cost(level));
  objective_.variables().load_nearest(compromise, scratch_);
  objective_.variables().turn_toward_seed(scratch_);
  const auto is_far = [&](const Block& block) {
    return std::ranges::any_of(objective_.blocks(level), [&](const Block& other) {
      return other.goal == block.goal && !other.is_angle &&
             other.residual.norm() > kHopelessLengths;
    });
  };
  Stop stop = Stop::kStalled;
  // Gives the level's error. Nothing unless it meets the levels above and stays far from this one.
  const auto polish = [&](Values& values) -> std::optional<double> {
    bool is_hopeless = false;
    spend(answer, [&](int& budget) {
      const Stop upper = descent_.descend_monotone({{0, level.first_block}}, values, budget);
      objective_.evaluate(values, level.end_block);
      is_hopeless = upper == Stop::kMet && std::ranges::all_of(objective_.blocks(level), is_far);
      if (!is_hopeless) return;
      stop = within_share(kCompromiseIterations, budget, [&](int& left) {
        return descent_.descend_monotone(stage, values, left);
      });
    });
    return is_hopeless ? std::optional(std::sqrt(objective_.cost(level))) : std::nullopt;
  };
  const std::optional<double> error = polish(scratch_);
  if (!error) return false;
  const Stop compromise_stop = stop;
  // A seed that is nearly as good is most likely the last answer of a motion, which must not jump.
  const std::optional<double> local =
      seed_error < *error + kNearlyAsGoodLengths ? polish(values_) : std::nullopt;
  if (!local || *error < kCompromiseWorthJumping * *local) {
    values_.swap(scratch_);
    stop = compromise_stop;
  }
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

Stop Core::search_level(const Level& level, int& budget) {
  return level_search_.search(search_, stage_for(level), values_, budget);
}

Stage Core::stage_for(const Level& level) const {
  const bool any_unmet =
      std::ranges::any_of(objective_.blocks().first(level.first_block), &Block::held_unmet);
  return {.level = level, .freeze = any_unmet ? Stage::Freeze::kUnmet : Stage::Freeze::kNone};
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
  return within_share(share, budget, [&](int& left) {
    return level_search_.descend_within_holds(stage, values, left);
  });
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
