#pragma once

#include <Eigen/Geometry>
#include <array>
#include <concepts>
#include <optional>
#include <span>

#include "common/kinematics/skeleton.h"

// What each kind of goal must state. The solver knows a kind through nothing else.
//
// Nodes are indices into a Skeleton. Targets are in the coordinates of the goal's reference.
// Quaternions have unit length; axes any length but zero.
namespace rigcast::ik {

class GoalContext;

// A goal has one or two *blocks* of three residuals, which are zero when it is met. The length of
// a block is the error that the user is told.
struct GoalBlocks {
  bool distance = false;
  bool angle = false;
};
using Residuals = std::array<Eigen::Vector3d, 2>;  // The distance comes first, if there is one.

// What a goal moves.
enum class GoalSubject {
  kNode,    // Its node.
  kMasses,  // Every node with mass in its node's subtree or, if it names no node, in the rig.
};

// What a goal reads, besides its subject and its reference.
struct GoalNodes {
  // Nodes that it reads without asking their joints to move. -1 is none.
  std::array<int, 2> observed = {-1, -1};
  // The point of its node at which the limb ends. Errors are measured in the limb's length.
  std::optional<Eigen::Vector3d> tip_in_node;
};

// The members that a row of a batch or a path replaces: x y z, then x y z w. Null is none.
struct GoalTargets {
  Eigen::Vector3d* vector = nullptr;
  Eigen::Quaterniond* rotation = nullptr;
  bool vector_is_direction = false;  // It may then not be zero.
};

// A *slack* is how far to either side of the target costs nothing. kUnbounded frees the axis.
struct GoalSlack {
  std::span<double> distance;
  std::span<double> angle_rad;
};

// What is needed to prove a goal out of reach. With the defaults, a distance is never proved so,
// and an angle only where nothing at all moves between the node and its reference.
struct GoalReach {
  struct Point {
    Eigen::Vector3d point_in_node;
    Eigen::Vector3d target;
    Eigen::Vector3d slack;
  };
  std::optional<Point> point;      // The distance is that of this point from this target.
  bool angle_needs_turns = false;  // Sliding does not change the angle.
};

template <class Kind>
concept IsGoalKind = requires(Kind goal, const Kind fixed, const Skeleton& skeleton, int node,
                              GoalContext& context) {
  { Kind::kSubject } -> std::convertible_to<GoalSubject>;
  { fixed.blocks() } -> std::same_as<GoalBlocks>;
  // Also tells the context how the residuals change as links move.
  { fixed.residuals(node, context) } -> std::same_as<Residuals>;
  { fixed.nodes(skeleton, node) } -> std::same_as<GoalNodes>;
  { goal.targets() } -> std::same_as<GoalTargets>;
  { goal.slack_widths() } -> std::same_as<GoalSlack>;
  { fixed.reach() } -> std::same_as<GoalReach>;
  // Throws for bad members. `node` is -1 if the goal names none.
  { fixed.check(skeleton, node) } -> std::same_as<void>;
  // All that blocks() and nodes() read. Goals with equal keys share a prepared solver.
  { fixed.cache_key() } -> std::equality_comparable;
};

}  // namespace rigcast::ik
