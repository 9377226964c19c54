// How the Core serves one step of a continuous motion.

#include "common/ik/core/allowance.h"
#include "common/ik/core/core.h"

namespace rigcast::ik {
namespace {

// A drag goes on where its last step left off, so a few iterations serve for its posture.
constexpr int kSmallStepPostureIterations = 6;

}  // namespace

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

}  // namespace rigcast::ik
