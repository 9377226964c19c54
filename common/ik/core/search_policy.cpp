#include "common/ik/core/search_policy.h"

namespace rigcast::ik {

SearchPolicy::SearchPolicy(Search search, const Effort& effort, bool has_tight_caps)
    : search_(search), effort_(effort), is_hasty_(search == Search::kFastest || has_tight_caps) {}

std::optional<Start> SearchPolicy::begin_attempt() {
  if (has_enough_answers()) return std::nullopt;
  if (stage_ != Start::kRestart && !is_local_under_way_) {
    is_local_under_way_ = true;
    return stage_;
  }
  if ((stage_ != Start::kRestart && !restarts_early_) || !wants_restart()) return std::nullopt;
  ++restarts_;
  ++restarts_under_way_;
  return Start::kRestart;
}

bool SearchPolicy::end_with_answer(Start start, double distance) {
  const bool wins = would_win(start, distance);
  if (wins) answer_distance_ = distance;
  ++answers_;
  if (start == Start::kRestart) {
    --restarts_under_way_;
  } else {
    has_local_answer_ = true;
  }
  return wins;
}

bool SearchPolicy::end_with_miss(Start start, double cost, bool may_be_saddle) {
  bool is_kept = cost < miss_cost_;
  if (start == Start::kRestart) {
    --restarts_under_way_;
    // A nudge that is yet to begin needs the miss of the descent from the seed.
    is_kept = is_kept && (stage_ != Start::kNudge || is_local_under_way_);
  } else {
    const bool nudges = start == Start::kSeed && may_be_saddle && !is_hasty_;
    is_kept = is_kept || nudges;
    is_local_under_way_ = false;
    stage_ = nudges ? Start::kNudge : Start::kRestart;
  }
  miss_cost_ = is_kept ? cost : miss_cost_ * effort_.miss_cost_growth;
  return is_kept;
}

bool SearchPolicy::is_over() const {
  return has_enough_answers() ||
         (stage_ == Start::kRestart && restarts_under_way_ == 0 && !wants_restart());
}

bool SearchPolicy::has_enough_answers() const {
  return has_local_answer_ ||
         answers_ >= (search_ == Search::kFastest ? 1 : effort_.answers_for_nearest);
}

bool SearchPolicy::wants_restart() const {
  return search_ != Search::kLocal &&
         restarts_ < (has_answer() ? effort_.restarts_for_nearest : effort_.max_restarts);
}

}  // namespace rigcast::ik
