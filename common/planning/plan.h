#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/collision/checker.h"
#include "common/ik/answer.h"
#include "common/ik/problem.h"
#include "common/planning/retiming.h"

// Motions from one pose to another that are proved free, and timed. The same arguments give the
// same motion. Bad input throws Error; finding no motion does not.
namespace rigcast::planning {

// docs/limits.md lists these for users.
inline constexpr int kDefaultPlanIterations = 20'000;
inline constexpr int kMaxPlanIterations = 100'000;
inline constexpr int kMaxPlannedNumbers = 1024;

struct PlanOptions {
  int max_iterations = 0;            // Random draws. 0 is the default.
  std::optional<Retiming> retiming;  // Unset takes default_retiming().
};

enum class PlanOutcome {
  kFound,
  kStartCollides,
  kGoalCollides,
  kGoalNotReached,  // IK found no pose that meets the goals, even a colliding one.
  kNoWayFound,      // Within the iterations. One may still exist.
};

struct Plan {
  PlanOutcome outcome = PlanOutcome::kFound;
  std::vector<int> joints;     // Those that may move, in order.
  std::vector<double> values;  // Their numbers, row after row. The joints move steadily in between.
  std::vector<double> times_s;
  double length_rad = 0;                     // As Space measures it.
  std::vector<collision::Contact> contacts;  // Of an end that collides.
  ik::Outcome ik_outcome = ik::Outcome::kReached;
  int iterations = 0;

  [[nodiscard]] Waypoints waypoints(const Skeleton& skeleton) const;
};

// Gentle accelerations, which most arms can follow.
Retiming default_retiming(const Skeleton& skeleton);

// The ends are whole poses that differ only in `joints` and in the loops that those move. Joints
// that do not differ stay still, unless no way is found without them.
Plan plan_to_pose(const collision::Scene& scene, const Pose& start, const Pose& goal,
                  std::vector<int> joints, const PlanOptions& options,
                  const collision::Cancelled& cancelled = {});

// To a free pose that meets the problem's goals: the nearest, or else another. The problem must
// have its `collisions`.
Plan plan_to_goals(const ik::Problem& problem, const Pose& start, const PlanOptions& options,
                   const collision::Cancelled& cancelled = {});

// For a goal that gives every joint, as a named pose does: those that differ from the start, and
// those of the same limbs, which may have to make way. Other things in a scene stay where they are.
std::vector<int> joints_for_whole_pose(const Skeleton& skeleton, const Pose& start,
                                       const Pose& goal);

}  // namespace rigcast::planning
