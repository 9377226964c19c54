#pragma once

#include <limits>
#include <optional>

#include "common/ik/problem.h"

// The rules of a search, which the core and the lanes both follow. They hold the poses and do the
// arithmetic; this says which attempts to make, from where, when to stop and which answer wins.
namespace rigcast::ik {

// An attempt begins at the seed; or beside where that one stopped, in case it was a saddle; or with
// some joints drawn anew. The first two are *local*.
enum class Start { kSeed, kNudge, kRestart };

inline constexpr double kNudgeRad = 0.02;
// Caps this tight leave nowhere to jump to.
inline constexpr double kTightCapRad = 0.5;
// A goal with this share of the worst one's cost is failing too.
inline constexpr double kFailingShare = 0.3;
// Where nothing reaches, a miss elsewhere must have less than this share of the local one's error.
// So solving again from an answer leaves it where it is.
inline constexpr double kWorthJumping = 0.999;

// How far a search goes, which depends on what an attempt costs.
struct Effort {
  static constexpr int kNoLimit = std::numeric_limits<int>::max();

  int max_restarts = kNoLimit;
  // Once it has an answer, the nearest search stops at either of these counts.
  int restarts_for_nearest = 16;
  int answers_for_nearest = kNoLimit;
  // Where restarts build on the closest miss, one that leads nowhere gives way to a worse in time.
  double miss_cost_growth = 1;
  // Where they need no miss to build on, the fastest search begins them beside the seed's attempt.
  bool restarts_early = false;
};

// The core's restarts are bounded by its budget of iterations.
inline constexpr Effort kCoreEffort = {.restarts_for_nearest = Effort::kNoLimit,
                                       .answers_for_nearest = 6};
inline constexpr Effort kArmEffort = {.max_restarts = 500, .restarts_early = true};
inline constexpr Effort kTreeEffort = {.max_restarts = 80, .miss_cost_growth = 1.3};

// One search. Several attempts may be under way at once, and may end in any order.
class SearchPolicy {
 public:
  SearchPolicy() = default;
  SearchPolicy(Search search, const Effort& effort, bool has_tight_caps = false)
      : search_(search), effort_(effort), is_hasty_(search == Search::kFastest || has_tight_caps) {}

  // The attempt to begin now. None if the search is over, or must wait for one under way.
  std::optional<Start> begin_attempt();
  // Whether the local attempt takes every step and gives up early, as restarts do.
  [[nodiscard]] bool is_hasty() const { return is_hasty_; }

  // A local answer beats all others, and of those the nearest to the seed wins.
  [[nodiscard]] bool would_win(Start start, double distance) const {
    return start != Start::kRestart || distance < answer_distance_;
  }
  // Each ends an attempt, and is true if its pose is to be kept: as the answer, or as the miss that
  // later attempts begin from.
  bool end_with_answer(Start start, double distance);
  bool end_with_miss(Start start, double cost, bool may_be_saddle = false);

  // The local attempt that is due or under way, or kRestart once they are over. A caller that makes
  // one attempt at a time may follow this in place of beginning the local ones.
  [[nodiscard]] Start stage() const { return stage_; }
  [[nodiscard]] bool is_over() const;
  [[nodiscard]] int restarts() const { return restarts_; }
  [[nodiscard]] bool has_answer() const { return answers_ > 0; }
  [[nodiscard]] bool has_jumped() const { return has_answer() && !has_local_answer_; }
  [[nodiscard]] bool has_miss() const { return miss_cost_ < kUnbounded; }

 private:
  [[nodiscard]] bool has_enough_answers() const;
  [[nodiscard]] bool wants_restart() const;

  Search search_ = Search::kLocal;
  Effort effort_;
  Start stage_ = Start::kSeed;
  bool is_hasty_ = false;
  bool is_local_under_way_ = false;
  bool has_local_answer_ = false;
  int restarts_ = 0;
  int restarts_under_way_ = 0;
  int answers_ = 0;
  double answer_distance_ = kUnbounded;
  double miss_cost_ = kUnbounded;
};

// These are inline because the lanes ask after every attempt, which lasts under a microsecond.
inline std::optional<Start> SearchPolicy::begin_attempt() {
  if (has_enough_answers()) return std::nullopt;
  if (stage_ != Start::kRestart && !is_local_under_way_) {
    is_local_under_way_ = true;
    return stage_;
  }
  const bool restarts_early = search_ == Search::kFastest && effort_.restarts_early;
  if ((stage_ != Start::kRestart && !restarts_early) || !wants_restart()) return std::nullopt;
  ++restarts_;
  ++restarts_under_way_;
  return Start::kRestart;
}

inline bool SearchPolicy::end_with_answer(Start start, double distance) {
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

inline bool SearchPolicy::end_with_miss(Start start, double cost, bool may_be_saddle) {
  bool is_kept = cost < miss_cost_;
  if (start == Start::kRestart) {
    --restarts_under_way_;
  } else {
    const bool nudges = start == Start::kSeed && may_be_saddle && !is_hasty_;
    is_kept = is_kept || nudges;
    is_local_under_way_ = false;
    stage_ = nudges ? Start::kNudge : Start::kRestart;
  }
  miss_cost_ = is_kept ? cost : miss_cost_ * effort_.miss_cost_growth;
  return is_kept;
}

inline bool SearchPolicy::is_over() const {
  return has_enough_answers() ||
         (stage_ == Start::kRestart && restarts_under_way_ == 0 && !wants_restart());
}

inline bool SearchPolicy::has_enough_answers() const {
  return has_local_answer_ ||
         answers_ >= (search_ == Search::kFastest ? 1 : effort_.answers_for_nearest);
}

inline bool SearchPolicy::wants_restart() const {
  return search_ != Search::kLocal &&
         restarts_ < (has_answer() ? effort_.restarts_for_nearest : effort_.max_restarts);
}

// What a variable has to do with the goals on which the last attempt failed.
struct RestartRole {
  bool moves_failing = false;
  bool moves_others = false;
  bool carries_body = false;

  [[nodiscard]] bool serves_only_failing() const {
    return moves_failing && !moves_others && !carries_body;
  }
};

enum class Redraw { kKeep, kDraw, kResetToSeed };

// What a restart does with a variable. When four limbs must all be
// right at once, starting them all afresh seldom works, so it takes the joints that serve only the
// failing goals, if there are any, and wider circles now and then as `failures` mount.
inline Redraw redraw_for(const RestartRole& role, int failures, bool any_serves_only_failing) {
  constexpr int kFailuresPerWideDraw = 4;
  constexpr int kFailuresPerFreshStart = 16;
  if (!role.moves_failing && !role.moves_others) return Redraw::kKeep;
  if (failures % kFailuresPerFreshStart == 0) {
    const bool spares_body = failures % (2 * kFailuresPerFreshStart) != 0;
    return role.carries_body && spares_body ? Redraw::kResetToSeed : Redraw::kDraw;
  }
  const bool wide = failures % kFailuresPerWideDraw == 0 || !any_serves_only_failing;
  const bool draws = wide ? role.moves_failing && !role.carries_body : role.serves_only_failing();
  return draws ? Redraw::kDraw : Redraw::kKeep;
}

}  // namespace rigcast::ik
