#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "common/ik/answer.h"
#include "common/ik/core/descent.h"
#include "common/ik/core/diagnosis.h"
#include "common/ik/core/objective.h"
#include "common/ik/core/search/level_search.h"
#include "common/ik/core/styling.h"
#include "common/ik/core/tracker.h"
#include "common/ik/mechanism/sampler.h"
#include "common/ik/mechanism/selection.h"
#include "common/ik/natural/balancer.h"
#include "common/ik/solve.h"

namespace rigcast::ik {

// What a search for a free pose, or the lanes, add to a solve.
struct Steering {
  std::span<const double>
      start;  // A whole pose to descend from, in place of the seed. May be empty.
  // Whether a whole pose may be listed as a solution or, on an arm, be the answer. Empty takes all.
  std::function<bool(std::span<const double>)> admits;
  // For one level: if not empty, enough restarts have failed already, and this whole pose was their
  // closest miss.
  std::span<const double> closest_miss;
};

// The solver for any problem. It takes the priority levels in turn: searches for the best that a
// level can do, then holds it there while the next is solved. Styles and the posture come last.
// A natural solve serves all levels at once, by a Balancer, and takes in turn only those it misses.
class Core {
 public:
  // As Objective::build().
  void prepare(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
               std::span<const double> pose);

  [[nodiscard]] bool is_prepared_for(std::span<const double> pose) const {
    return objective_.mechanism().is_built_for(pose);
  }

  [[nodiscard]] const Objective& objective() const { return objective_; }

  // Judges `answer.pose` as it is, for a problem without constraints. If it reaches, fills in all
  // the rest but `joints` and `iterations`.
  bool accept(Answer& answer);
  // `answer.pose` is the seed on entry. Fills in all the rest but `joints`.
  void solve(Search search, Answer& answer, const Cancelled& cancelled,
             const Steering& steering = {});
  // A local solve that stops at the first level which it cannot meet, and then returns false.
  bool reaches_locally(Answer& answer, const Cancelled& cancelled);
  // Finishes a compromise, a whole pose that nearly meets all levels but the last. False, with
  // `answer.pose` still the seed, unless it comes to meet those and stays far from the last's
  // goals.
  bool finish_compromise(std::span<const double> compromise, Answer& answer,
                         const Cancelled& cancelled);
  // The same for one step of a continuous motion. Without `continuity` the step stands alone: its
  // home is its seed, and only the problem's caps bound it.
  void solve_step(Continuity* continuity, Answer& answer, const Cancelled& cancelled);
  // Moves `answer.pose` as little as meets the constraints, whatever the goals. False if it cannot.
  bool meet_constraints(Answer& answer, const Cancelled& cancelled);
  // Draws new values for some joints of a whole pose, within the limits and caps of the last solve.
  void redraw(std::span<const int> joints, Sampler& sampler, std::span<double> pose);
  // Fills in the answer for `answer.pose` as it is. `shortfall` is the outcome of unmet goals.
  void measure(Outcome shortfall, Answer& answer, const Cancelled& cancelled);
  // Whether the last step's caps were so tight that restarts could not have added anything.
  [[nodiscard]] bool was_small_step() const { return tracker_.is_small_step(); }

 private:
  void begin(Search search, Answer& answer, const Cancelled& cancelled);
  void charge_for_clamping(const Values& given_seed);
  // Runs `work` on the budget of one level, and counts what it uses.
  template <class Work>
  void spend(Answer& answer, Work work);
  void conclude(bool all_met, const Steering& steering, Answer& answer);
  bool serve_levels(bool turns_toward_seed, Answer& answer);
  void serve_with_styles(bool turns_toward_seed, Answer& answer);
  void give_up_on(const Level& level, Stop stop, Diagnosis::Evidence evidence, Answer& answer);
  void finish(bool all_met, const Steering& steering, Answer& answer);
  [[nodiscard]] Stage stage_for(const Level& level) const;
  Stop search_level(const Level& level, int& budget);
  [[nodiscard]] Stage last_stage() const;
  Stop serve_posture(Values& values, int& budget);
  void serve_styles(int& budget);
  void report(int solutions, Answer& answer);

  // This is in steps.cpp, with solve_step().
  void track(bool returns_home, double allowance_rad, Answer& answer);

  // These are in solutions.cpp.
  int gather_solutions(const Steering& steering, Pose& pose, int& budget);
  void keep_if_new(const Values& solution, int& count);

  // These are in natural_levels.cpp.
  void solve_naturally(bool searches, Answer& answer);
  void step_naturally(std::span<const double> home, double allowance_rad, Answer& answer);
  void serve_missed_levels(std::optional<double> allowance_rad, Answer& answer);
  bool meet_plainly(const Level& level, bool is_step, Answer& answer);
  void balance(int end_block, bool is_step, Answer& answer);

  const Skeleton* skeleton_ = nullptr;
  const Selection* selection_ = nullptr;
  const Options* options_ = nullptr;
  const Cancelled* cancelled_ = nullptr;
  Search search_ = Search::kNearest;
  Objective objective_;
  Descent descent_;
  Diagnosis diagnosis_;
  Styling styling_;
  Tracker tracker_;
  Balancer balancer_;
  LevelSearch level_search_;

  Values values_;  // The answer so far.
  Values scratch_;
  std::vector<Values> solutions_;  // Nearest first. Those past the count are kept for their memory.
};

template <class Work>
void Core::spend(Answer& answer, Work work) {
  descent_.begin(objective_, options_->method, options_->trace ? &answer.trace : nullptr,
                 *cancelled_);
  const int whole = level_budget(*options_, search_);
  int budget = whole;
  work(budget);
  answer.iterations += whole - budget;
}

}  // namespace rigcast::ik
