#pragma once

#include "common/ik/core/objective.h"
#include "common/ik/solve.h"

// How far the joints may move in one step of a drag, going by how far its targets have moved.
namespace rigcast::ik {

// Both need the objective evaluated for all its blocks: the first at the seed, the other at the
// answer.
double motion_allowance_rad(const Objective& objective, const Continuity& continuity);
void remember_step(const Objective& objective, Continuity& continuity);

}  // namespace rigcast::ik
