#pragma once

#include <span>

#include "tests/bench/collision/subjects.h"

namespace rigcast::bench {

struct PlanResult {
  bool found = false;
  double time_us = 0;
  double length_rad = 0;
};

// OMPL's RRT-Connect, with its default settings. It samples a motion, and so proves nothing of it.
// The time is that of the search alone, and the length is that after OMPL's own simplification.
PlanResult plan_with_ompl(const Skeleton& skeleton, std::span<const int> joints,
                          const MotionProblem& problem, FclChecker& checker);

}  // namespace rigcast::bench
