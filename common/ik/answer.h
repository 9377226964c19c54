#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/collision/contact.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::ik {

// Why the solver stopped.
enum class Outcome {
  kReached,
  kOutOfReach,        // Proved: no pose of the moving joints meets the goal.
  kBlockedByLimits,   // It would get nearer but for a limit, or a cap on motion.
  kPriorityConflict,  // It would get nearer but for a goal of higher priority.
  kOutOfIterations,   // It was still getting nearer.
  kStalled,           // No small motion helps, and nothing above is to blame.
  kLoopOpen,          // A closed loop could not be closed, so the pose is of no use.
  kCollision,         // The pose collides, or would get nearer but for a collision or the floor.
};

std::string_view to_string(Outcome outcome);

// What is left of a goal, beyond its slack, by FK on the pose returned.
struct GoalResult {
  Outcome outcome = Outcome::kReached;
  double position_error = 0;  // In the reference's coordinates.
  double rotation_error_rad = 0;

  [[nodiscard]] bool reached() const { return outcome == Outcome::kReached; }
};

// Reusing one spares its allocations.
struct Answer {
  Outcome outcome = Outcome::kReached;  // That of the first unmet goal of the highest priority.
  Pose pose;                            // The seed, with `joints` moved and within their limits.
  std::vector<int> joints;              // Every joint the solver may move, in the skeleton's order.
  std::vector<GoalResult> goals;
  std::vector<int> blocking_joints;  // Those whose limits hold back an unmet goal.
  std::vector<int> open_loops;       // Into Skeleton::loops.
  // These two need Options::collisions. The contacts are what is in the way, as it is in `pose`.
  bool collides = false;
  std::vector<collision::Contact> contacts;
  bool is_below_floor = false;  // A sole is, in spite of Options::floor_height.
  int iterations = 0;
  // The root of the weighted squared error of the level being solved, lengths in units of the
  // limb's, at the start of each attempt and after each iteration.
  std::vector<double> trace;
  // On request: distinct poses that reach every goal, nearest first, each packed
  // like a row of Rows::values. The first is `pose`.
  std::vector<std::vector<double>> solutions;
  std::vector<std::vector<double>> latents;  // Where each of Options::styles ended.
};

// The caller's buffers for the answers to a batch or a path, row after row.
struct Rows {
  std::span<double> values;     // The numbers of each of moving_joints() in turn, as in a pose.
  std::span<Outcome> outcomes;  // One for each row.
  std::span<double> errors;     // For each goal its position error, then its rotation error.
  std::span<collision::Contact> contacts;  // Empty, or one for each row: the first of a kCollision.
};

}  // namespace rigcast::ik
