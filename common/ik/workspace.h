#pragma once

#include "common/ik/avoidance/avoider.h"
#include "common/ik/solvers.h"

namespace rigcast::ik {

struct Workspace::Parts {
  // These two are the Solvers', and avoid collisions if the problem asks for that.
  void solve(Search search, Answer& answer, Ways ways = Ways::kBent);
  void solve_step(Continuity& continuity, Answer& answer, Ways ways = Ways::kBent);

  Solvers solvers;
  Avoider avoider{solvers};
};

}  // namespace rigcast::ik
