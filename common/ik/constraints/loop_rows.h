#pragma once

#include "common/ik/problem.h"

// A closed loop is an equality constraint. Its rows are those of a pose goal for one side in the
// other's coordinates. They come before every priority, and are held in each step from then on.
namespace rigcast::ik {

Goal loop_rows(const SkeletonLoop& loop);

// The solver closes loops to this share of what counts as closed, which leaves room for rounding.
inline constexpr double kLoopClosingShare = 0.1;

}  // namespace rigcast::ik
