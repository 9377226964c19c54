#pragma once

#include <span>
#include <vector>

#include "ik/answer.h"
#include "ik/descent.h"
#include "ik/diagnosis.h"
#include "ik/objective.h"
#include "ik/random.h"
#include "ik/selection.h"
#include "ik/solve.h"
#include "ik/styling.h"

namespace rigcast::ik {

// The solver for any problem. It takes the priority levels in turn: searches for the best that a
// level can do, then holds it there while the next is solved. Styles and the posture come last.
class Core {
 public:
  // As Objective::build().
  void prepare(const Skeleton& skeleton, const Problem& problem, const Selection& selection,
               std::span<const double> pose);

  [[nodiscard]] bool is_prepared_for(std::span<const double> pose) const {
    return objective_.mechanism().is_built_for(pose);
  }

  // `answer.pose` is the seed on entry. Fills in all the rest but `joints`.
  void solve(Search search, Answer& answer, const Cancelled& cancelled);

 private:
  [[nodiscard]] int level_budget() const;
  [[nodiscard]] Stage stage_for(const Level& level) const;
  Stop search_level(const Level& level, int& budget);
  Stop descend(const Stage& stage, Values& values, int& budget);
  Stop settle_within_holds(const Stage& stage, Values& values, int& budget);
  Stop attempt(const Stage& stage, Values& values, int& budget);
  bool restart(const Stage& stage, int& budget);
  [[nodiscard]] bool is_clearly_lower(const Level& level, double cost, double than) const;
  void serve_posture(Values& values, int& budget);
  void serve_styles(int& budget);
  int gather_solutions(int& budget);
  void keep_if_new(const Values& solution, int& count);
  void report(int solutions, Answer& answer);

  const Skeleton* skeleton_ = nullptr;
  const Selection* selection_ = nullptr;
  const Options* options_ = nullptr;
  Search search_ = Search::kNearest;
  Objective objective_;
  Descent descent_;
  Diagnosis diagnosis_;
  Styling styling_;
  Draws draws_;

  Values values_;   // The answer so far.
  Values start_;    // Of the level.
  Values attempt_;  // The restart under way.
  Values best_;     // Of the restarts.
  Values nudged_;
  std::vector<Values> solutions_;  // Nearest first. Those past the count are kept for their memory.
};

}  // namespace rigcast::ik
