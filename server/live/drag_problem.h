#pragma once

#include <memory>
#include <span>

#include "common/collision/scene.h"
#include "common/ik/solve.h"
#include "server/rigs/pins.h"

namespace rigcast::state {

// One drag's part in a solve.
struct DragProblem {
  ik::Problem problem;
  // The pose at which its latest step began. Its caps count from there, so that solves for other
  // drags cannot add to them. Empty counts from the pose that is solved.
  std::span<const double> step_seed;
  bool moved_last = false;
};

// The obstacles of all the scenes, with the largest margin. Null if all of them are.
std::shared_ptr<const collision::Scene> merge_scenes(
    std::span<const std::shared_ptr<const collision::Scene>> scenes);

// The problems of several drags as one, to be solved from `pose`. A joint that any of them locks is
// locked, and each one's caps and time step bind the joints that it moves or names. The other
// options are those of the drag that moved last. The pins' goals and the collisions are left for
// the caller.
ik::Problem merge_drag_problems(const Skeleton& skeleton, std::span<const double> pose,
                                std::span<const DragProblem> drags, const Pins& pins,
                                ik::Workspace& workspace);

}  // namespace rigcast::state
