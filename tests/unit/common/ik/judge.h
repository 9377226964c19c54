#pragma once

#include "common/ik/solve.h"

namespace rigcast::test {

// A node's frame, and the centre of mass of its subtree, in the coordinates of `reference`.
Eigen::Affine3d seen_from(const Skeleton& skeleton, const Pose& pose, int node, int reference);
Eigen::Vector3d center_of(const Skeleton& skeleton, const Pose& pose, int node, int reference);

// What is left of a goal beyond its slack, worked out from plain FK and none of the solver's code.
// A kind that judge.cpp has no formula for is judged by its own residuals on the frozen pose.
ik::GoalResult judge(const Skeleton& skeleton, const Pose& pose, const ik::Goal& goal);

}  // namespace rigcast::test
