#pragma once

#include <string>
#include <vector>

#include "ik/solve.h"
#include "support/random_rig.h"

namespace rigcast::test {

// A planar arm along x, with unit links turning about z: nodes and joints l0, l1, ..., then "tip".
Rig planar_arm(int links, Range limits = {});

// Two ball joints, "shoulder" and "elbow", with unit bones along x, then "wrist".
Rig ball_limb();

// Six axes with a spherical wrist, each with two whole turns of range. It ends in "tip".
Rig six_axis_arm();

// A motion root "hips" and a "spine", with arms "left_" and "right_" of "shoulder", "elbow",
// "hand".
Rig torso();

ik::Goal position_goal(const Skeleton& skeleton, const std::string& node,
                       const Eigen::Vector3d& position);

// The full pose that a node has in `pose`.
ik::Goal pose_goal_at(const Skeleton& skeleton, const Pose& pose, int node, int reference = -1);

// A goal of any kind, on any node, that `pose` meets.
ik::Goal random_goal_at(Random& random, const Skeleton& skeleton, const Pose& pose);

Eigen::Vector3d position_of(const Skeleton& skeleton, const Pose& pose, const std::string& node);

// What is left of a goal without slack, worked out from plain FK and none of the solver's code.
ik::GoalResult judge(const Skeleton& skeleton, const Pose& pose, const ik::Goal& goal);

// Expects that limits hold, that only the joints listed moved, and that every figure is true.
void expect_honest(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed,
                   const ik::Answer& answer);

// Solves, and expects that.
ik::Answer solve_honestly(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed);

// Buffers for the answers to a batch or a path.
struct RowBuffers {
  RowBuffers(const Skeleton& skeleton, const ik::Problem& problem, std::size_t count);
  ik::Rows rows() { return {values, outcomes, errors}; }
  [[nodiscard]] std::vector<double> row(std::size_t index) const;

  std::vector<int> joints;
  std::size_t width = 0;
  std::vector<double> values;
  std::vector<ik::Outcome> outcomes;
  std::vector<double> errors;
};

}  // namespace rigcast::test
