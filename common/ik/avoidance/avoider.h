#pragma once

#include <optional>
#include <vector>

#include "common/ik/avoidance/slider.h"

namespace rigcast::ik {

// Solves a problem that has Options::collisions. The answer is free whenever the seed is, or a free
// pose that meets the goals was found.
//
// A search first rejects the answers that collide. It then tries to push one of them free without
// losing the goals, and then starts again with the colliding limbs drawn anew. If all that fails,
// it settles for a free pose that falls short.
class Avoider {
 public:
  explicit Avoider(Solvers& solvers) : solvers_(solvers), slider_(solvers, checker_) {}

  // As the Solvers'.
  void solve(Search search, Ways ways, Answer& answer);
  void solve_step(Continuity& continuity, Ways ways, Answer& answer);

 private:
  void begin(Answer& answer);
  void solve_locally(Search search, Ways ways, Answer& answer);
  bool search_free_pose(Search search, Answer& answer);
  void settle_for_less(Answer& answer);
  bool admit(std::span<const double> pose);
  [[nodiscard]] bool is_fixed_by_goals(collision::Pair pair) const;
  bool repair(Answer& answer, int goals_wanted);
  bool restart(Search search, Answer& answer);
  void solve_from(const Pose& start, Answer& answer);
  void list_solutions(Search search, Answer& answer);
  void conclude(Answer& answer);
  [[nodiscard]] double distance_from_seed(std::span<const double> pose) const;

  Solvers& solvers_;
  collision::Checker checker_;
  Slider slider_;
  ContactRows rows_;
  Pose seed_;
  Pose start_;
  Pose nearest_rejected_;  // Of the poses that meet the goals but collide. Empty if there is none.
  std::vector<collision::Pair> in_the_way_;
  Answer other_;
  int iterations_ = 0;
};

}  // namespace rigcast::ik
