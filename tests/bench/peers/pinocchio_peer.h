#pragma once

#include <memory>
#include <span>

#include "common/kinematics/skeleton.h"
#include "tests/bench/peers/pinocchio_loop.h"

namespace rigcast::bench {

// A Pinocchio model of these nodes and the joints above them alone, with a frame for each node.
// A mimic follower becomes a joint of its own, as in Pinocchio's URDF parser. Null if the
// benchmarks were built without Pinocchio, or for a joint that the loop does not know.
std::unique_ptr<PinocchioLoop> pinocchio_peer(const Skeleton& skeleton, std::span<const int> nodes);

}  // namespace rigcast::bench
