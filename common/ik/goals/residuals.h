#pragma once

#include <Eigen/Core>

// What the residuals of several kinds of goal are made of.
namespace rigcast::ik {

// Takes the slack off each entry of a residual. Returns 1 for the entries that still count, and 0
// for those that lie within it.
Eigen::Vector3d take_slack(const Eigen::Vector3d& slack, Eigen::Vector3d& residual);

// The rotation vector that takes one direction to another, less a slack.
struct TurnBetween {
  Eigen::Vector3d residual = Eigen::Vector3d::Zero();
  Eigen::Matrix3d by_from = Eigen::Matrix3d::Zero();  // Its derivatives.
  Eigen::Matrix3d by_to = Eigen::Matrix3d::Zero();
};
TurnBetween turn_between(const Eigen::Vector3d& from, const Eigen::Vector3d& to, double slack_rad);

}  // namespace rigcast::ik
