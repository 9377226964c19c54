#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"

// Measuring closed loops. Closing them takes the solver: see ik::close_loops().
namespace rigcast {

// A loop counts as closed within these. The first is a share of the rig's size.
inline constexpr double kLoopToleranceShare = 1e-5;
inline constexpr double kLoopToleranceRad = 1e-5;

// How far apart a loop's two sides are, in the coordinates of its other node.
struct LoopGap {
  double distance = 0;
  double angle_rad = 0;  // 0 for a loop that holds only points.
};
LoopGap loop_gap(const Skeleton& skeleton, std::span<const double> pose, const SkeletonLoop& loop);

// For messages: "its two sides stay 0.02 apart".
std::string describe_gap(const Skeleton& skeleton, std::span<const double> pose,
                         const SkeletonLoop& loop);

bool is_closed(const Skeleton& skeleton, std::span<const double> pose, const SkeletonLoop& loop);

// Indices into Skeleton::loops, in order.
std::vector<int> open_loops(const Skeleton& skeleton, std::span<const double> pose);

// Throws kFailedPrecondition, naming the loop and its gap, if one is open.
void require_closed_loops(const Skeleton& skeleton, std::span<const double> pose);

// Whether these are some of a loop's joints, but not all. FK takes a loop that is given whole as it
// is, so that a caller can measure the gap of a pose.
bool leaves_loops_to_close(const Skeleton& skeleton, std::span<const int> given_joints);

// Loops that share joints, and so move as one linkage.
struct LoopGroup {
  std::vector<int> loops;
  std::vector<int> joints;  // In order.
};
std::vector<LoopGroup> loop_groups(const Skeleton& skeleton);

// Whether the way between two poses passes one at which the motors lose hold of the passive joints.
// Beyond it the linkage is assembled otherwise: the same motor values stand for another pose.
bool changes_assembly(const Skeleton& skeleton, std::span<const double> from,
                      std::span<const double> to);

// For compile(): the independent joints with any freedom on the way from one node to the other.
std::vector<int> joints_between(const Skeleton& skeleton, int node, int other_node);

}  // namespace rigcast
