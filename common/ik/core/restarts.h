#pragma once

#include "common/ik/core/descent.h"
#include "common/ik/core/objective.h"
#include "common/ik/mechanism/sampler.h"

// Ways to leave a pose at which descent has stalled. The objective must be evaluated at `values`.
// None of them touches a joint that the stage freezes.
namespace rigcast::ik {

inline constexpr double kNudgeRad = 0.02;
// A goal with this share of the worst one's cost is failing too.
inline constexpr double kFailingShare = 0.3;

// What a variable has to do with the goals on which the last attempt failed.
struct RestartRole {
  bool moves_failing = false;
  bool moves_others = false;
  bool carries_body = false;

  [[nodiscard]] bool serves_only_failing() const {
    return moves_failing && !moves_others && !carries_body;
  }
};

enum class Redraw { kKeep, kDraw, kResetToSeed };

// What a restart does with a variable, in the core and in the lanes. When four limbs must all be
// right at once, starting them all afresh seldom works, so it takes the joints that serve only the
// failing goals, if there are any, and wider circles now and then as `failures` mount.
inline Redraw redraw_for(const RestartRole& role, int failures, bool any_serves_only_failing) {
  constexpr int kFailuresPerWideDraw = 4;
  constexpr int kFailuresPerFreshStart = 16;
  if (!role.moves_failing && !role.moves_others) return Redraw::kKeep;
  if (failures % kFailuresPerFreshStart == 0) {
    const bool spares_body = failures % (2 * kFailuresPerFreshStart) != 0;
    return role.carries_body && spares_body ? Redraw::kResetToSeed : Redraw::kDraw;
  }
  const bool wide = failures % kFailuresPerWideDraw == 0 || !any_serves_only_failing;
  const bool draws = wide ? role.moves_failing && !role.carries_body : role.serves_only_failing();
  return draws ? Redraw::kDraw : Redraw::kKeep;
}

// A slight motion of the joints behind the unmet goals. A straight limb has no slope toward a
// target on its own line; a bent one has.
void nudge(Objective& objective, const Stage& stage, Sampler& sampler, Values& values);

// Draws new values for some joints, as redraw_for() says.
void redraw_failing(Objective& objective, const Stage& stage, int failures, Sampler& sampler,
                    Values& values);

// Draws new values for every joint that moves a goal.
void redraw_all(Objective& objective, const Stage& stage, Sampler& sampler, Values& values);

}  // namespace rigcast::ik
