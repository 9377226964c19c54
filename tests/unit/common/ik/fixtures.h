#pragma once

#include <string>
#include <vector>

#include "common/ik/constraints/clearance_row.h"
#include "common/ik/solve.h"
#include "tests/support/random_rig.h"
#include "tests/unit/common/ik/judge.h"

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

// Expects that limits hold, that only the joints listed moved, and that every figure is true.
void expect_honest(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed,
                   const ik::Answer& answer);

// Solves, and expects that.
ik::Answer solve_honestly(const Skeleton& skeleton, const ik::Problem& problem, const Pose& seed);

// Compares the solver's Jacobian at `seed` with central differences of its residuals.
void expect_jacobian_matches_differences(const Skeleton& skeleton, const ik::Problem& problem,
                                         const Pose& seed,
                                         std::span<const ik::ClearanceRow> clearances = {});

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
