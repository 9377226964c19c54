// How the Core serves a natural solve that has no style.

#include <algorithm>
#include <cmath>

#include "common/ik/constraints/motion_caps.h"
#include "common/ik/core/core.h"
#include "common/ik/core/reach.h"

namespace rigcast::ik {
namespace {

// Iterations for a balance, by default. A drag goes on where its last step left off.
constexpr int kBalancingIterations = 150;
constexpr int kSmallStepBalancingIterations = 24;
// In a drag, plain descent may only finish what is this nearly met, in limb lengths or radians. Any
// further, and it would buy the last bit of reach with a jump.
constexpr double kNearlyBalanced = 3e-4;
constexpr int kFinishingIterations = 5;

}  // namespace

void Core::solve_naturally(bool searches, Answer& answer) {
  balancer_.begin(objective_, answer.pose, !keeps_seed(*options_),
                  options_->trace ? &answer.trace : nullptr, *cancelled_);
  if (searches) {
    spend(answer, [&](int& budget) {
      within_share(options_->max_iterations > 0 ? budget : 2 * kBalancingIterations, budget,
                   [&](int& left) {
                     balancer_.search(values_, left);
                     return left;
                   });
    });
  } else {
    balance(static_cast<int>(objective_.blocks().size()), false, answer);
  }
  serve_missed_levels(std::nullopt, answer);
}

void Core::step_naturally(std::span<const double> home, double allowance_rad, Answer& answer) {
  Variables& variables = objective_.variables();
  variables.load(home, scratch_);
  variables.widen_ranges(scratch_);
  variables.allow_motion(allowance_rad);
  // A path goes on from its first step, which a search has relaxed already.
  balancer_.begin(objective_, home, !keeps_seed(*options_),
                  options_->trace ? &answer.trace : nullptr, *cancelled_);
  balance(static_cast<int>(objective_.blocks().size()), true, answer);
  serve_missed_levels(allowance_rad, answer);
  report(0, answer);
}

void Core::balance(int end_block, bool is_step, Answer& answer) {
  spend(answer, [&](int& budget) {
    int share =
        is_step && tracker_.is_small_step() ? kSmallStepBalancingIterations : kBalancingIterations;
    if (options_->max_iterations > 0) share = budget;
    within_share(share, budget, [&](int& left) {
      balancer_.minimise(end_block, values_, left);
      return left;
    });
  });
}

// Prices alone would let a lower level worsen one that is unmet. So that one is served by itself
// and held, and the lower ones make do with the joints that it leaves. Only a step has an
// allowance.
void Core::serve_missed_levels(std::optional<double> allowance_rad, Answer& answer) {
  const int blocks = static_cast<int>(objective_.blocks().size());
  const bool is_step = allowance_rad.has_value();
  const auto is_met = [&](const Level& level) {
    objective_.evaluate(values_, level.end_block);
    return std::ranges::all_of(objective_.blocks(level), &Block::met);
  };
  for (const Level& level : objective_.levels()) {
    if (is_met(level)) continue;
    const bool is_last = level.end_block == blocks;
    bool met = is_step && meet_plainly(level, true, answer);
    if (met) continue;
    if (!is_last) balance(level.end_block, is_step, answer);
    met = is_met(level) || meet_plainly(level, is_step, answer);
    if (!met) {
      if (is_step) objective_.variables().allow_motion(kUnbounded);
      give_up_on(level, is_step ? Stop::kOutOfIterations : Stop::kStalled,
                 is_step ? Diagnosis::Evidence::kPredictions : Diagnosis::Evidence::kTrials,
                 answer);
      if (is_step) objective_.variables().allow_motion(*allowance_rad);
    }
    if (is_last && (is_step || !met)) break;
    // What has been settled so far is kept, whatever the last balance makes of it.
    const Values settled = values_;
    if (met) balancer_.insist();
    balance(blocks, is_step, answer);
    if (!descent_.restore_holds(stage_for({level.end_block, level.end_block}), values_))
      values_ = settled;
  }
}

// Tries the plain search, within the natural ranges. Its answer is kept only if it meets the level.
bool Core::meet_plainly(const Level& level, bool is_step, Answer& answer) {
  const auto is_hopeless = [&](const Block& block) {
    return !block.met() &&
           (is_step || balancer_.keeps_pelvis() ? block.residual.norm() > kNearlyBalanced
                                                : is_out_of_reach(objective_, block));
  };
  if (std::ranges::any_of(objective_.blocks(level), is_hopeless)) return false;
  const Values balanced = values_;
  Stop stop = Stop::kStalled;
  spend(answer, [&](int& budget) {
    const int share = is_step ? kFinishingIterations : std::max(budget / 8, kBalancingIterations);
    stop = within_share(share, budget, [&](int& left) { return search_level(level, left); });
  });
  if (stop != Stop::kMet) values_ = balanced;
  return stop == Stop::kMet;
}

}  // namespace rigcast::ik
