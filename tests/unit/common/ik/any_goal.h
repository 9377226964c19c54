#pragma once

#include <optional>

#include "common/ik/solve.h"
#include "tests/support/random_rig.h"

// Goals made and measured through what every kind states, so that these serve a new kind too.
namespace rigcast::test {

// A goal of the kind with this index in ik::GoalKind, whose targets `pose` meets. Its other
// members keep their defaults. Nothing if the kind cannot stand on this node.
std::optional<ik::Goal> goal_of_kind_at(std::size_t kind, Random& random, const Skeleton& skeleton,
                                        const Pose& pose, int node, int reference);

// Gives each axis no slack, a little, or now and then all that there is.
void add_random_slack(Random& random, double length, ik::Goal& goal);
void free_every_axis(ik::Goal& goal);

// The goal's errors with no joint moving, so that FK alone places the nodes.
ik::GoalResult errors_on_frozen_pose(const Skeleton& skeleton, const Pose& pose,
                                     const ik::Goal& goal);

}  // namespace rigcast::test
