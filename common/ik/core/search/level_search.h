#pragma once

#include <span>

#include "common/ik/core/descent.h"
#include "common/ik/core/search/search_policy.h"
#include "common/ik/mechanism/sampler.h"

namespace rigcast::ik {

// Iterations for a level of a local search, by default.
inline constexpr int kLocalIterations = 300;

int level_budget(const Options& options, Search search);

// Makes the attempts that a SearchPolicy asks for on one priority level, one after another and in
// double precision. Each call takes its iterations out of `budget`.
class LevelSearch {
 public:
  // Once for each solve.
  void begin(Objective& objective, Descent& descent);
  // If this whole pose is not empty, enough restarts have failed already, and it was their closest.
  void skip_restarts(std::span<const double> closest_miss) { closest_miss_ = closest_miss; }

  // Leaves in `values` the answer, or else the best effort.
  Stop search(Search search, const Stage& stage, Values& values, int& budget);
  // One restart from the last one's `values`, of every joint if there have been no `failures`.
  bool restart(const Stage& stage, int failures, Values& values, int& budget);
  Stop descend_within_holds(const Stage& stage, Values& values, int& budget);
  // Whether the values last evaluated clearly beat a local miss of this cost.
  [[nodiscard]] bool is_worth_jumping(const Level& level, double local_cost) const;

 private:
  Stop descend(SearchPolicy& policy, const Stage& stage, Values& values, int& budget);
  Stop descend_hastily(const Stage& stage, Values& values, int& budget);
  bool make_restarts(SearchPolicy& policy, const Stage& stage, const Values& values, int& budget);

  Objective* objective_ = nullptr;
  Descent* descent_ = nullptr;
  Search search_ = Search::kLocal;
  Sampler sampler_;
  std::span<const double> closest_miss_;

  Values start_;
  Values attempt_;  // The nudge or restart under way.
  Values best_;     // Of the restarts.
};

}  // namespace rigcast::ik
