#pragma once

#include "common/ik/core/descent.h"
#include "common/ik/core/objective.h"
#include "common/ik/core/search/search_policy.h"
#include "common/ik/mechanism/sampler.h"

// Ways to leave a pose at which descent has stalled. The objective must be evaluated at `values`.
// None of them touches a joint that the stage freezes.
namespace rigcast::ik {

// A slight motion of the joints behind the unmet goals. A straight limb has no slope toward a
// target on its own line; a bent one has.
void nudge(Objective& objective, const Stage& stage, Sampler& sampler, Values& values);

// Draws new values for some joints, as redraw_for() says.
void redraw_failing(Objective& objective, const Stage& stage, int failures, Sampler& sampler,
                    Values& values);

// Draws new values for every joint that moves a goal.
void redraw_all(Objective& objective, const Stage& stage, Sampler& sampler, Values& values);

}  // namespace rigcast::ik
