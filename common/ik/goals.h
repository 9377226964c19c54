#pragma once

#include <Eigen/Core>
#include <array>

#include "ik/probe.h"
#include "ik/problem.h"

// The kinds of goal, one in each *_goal.cpp. A goal has one or two *blocks* of three residuals,
// which are zero when it is met; the length of a block is the error that the user is told.
namespace rigcast::ik {

using Residuals = std::array<Eigen::Vector3d, 2>;

// Each returns the residuals, position first, and tells the probe what they depend on.
Residuals measure(int node, const PoseGoal& goal, Probe& probe);
Residuals measure(int node, const AimGoal& goal, Probe& probe);
Residuals measure(int node, const AlignGoal& goal, Probe& probe);
Residuals measure(int node, const PoleGoal& goal, Probe& probe);
Residuals measure(int node, const CenterOfMassGoal& goal, Probe& probe);

// Which blocks a goal has.
bool measures_distance(const Goal& goal);
bool measures_angle(const Goal& goal);

// Takes the slack off each entry of a residual. Returns 1 for the entries that still count, and 0
// for those that lie within it.
Eigen::Vector3d take_slack(const Eigen::Vector3d& slack, Eigen::Vector3d& residual);

// The rotation vector that takes one direction to another, less a slack.
struct Bearing {
  Eigen::Vector3d residual = Eigen::Vector3d::Zero();
  Eigen::Matrix3d by_from = Eigen::Matrix3d::Zero();  // Its derivatives.
  Eigen::Matrix3d by_to = Eigen::Matrix3d::Zero();
};
Bearing bearing(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double slack_rad);

struct LimbEnds {
  int upper_node = -1;
  int lower_node = -1;
};
// With the defaults filled in. -1 where the limb has no such end.
LimbEnds limb_ends(const Skeleton& skeleton, int node, const PoleGoal& goal);

// Visits the nodes with mass in a subtree, or in the whole rig if `node` is -1.
template <class Visit>
void for_each_mass(const Skeleton& skeleton, int node, Visit visit) {
  const int end =
      node < 0 ? static_cast<int>(skeleton.nodes.size()) : skeleton.nodes[node].subtree_end;
  for (int index = node < 0 ? 0 : node; index < end; ++index) {
    if (skeleton.nodes[index].source->mass_kg > 0) visit(index);
  }
}

}  // namespace rigcast::ik
