#pragma once

#include <span>

#include "common/ik/answer.h"
#include "common/ik/problem.h"

namespace rigcast::ik {

double position_tolerance(const Skeleton& skeleton, const Options& options);

// The one place where an answer, from either solver, comes to be called reached. `answer` has its
// pose, each goal's errors by FK on that pose, and any cause that was found for a miss. This sets
// the outcomes from those errors, the limits of `joints`, every loop of the rig, `collides` and
// `is_below_floor`.
void judge_answer(const Skeleton& skeleton, const Problem& problem, std::span<const int> joints,
                  Answer& answer);

}  // namespace rigcast::ik
