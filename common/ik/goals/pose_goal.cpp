// Position:     r = p - target
// Orientation:  r = log(target' R), where R is the node's nearest rotation

#include <cmath>

#include "ik/goals.h"
#include "model/cross_matrix.h"
#include "model/rotation.h"

namespace rigcast::ik {
namespace {

Eigen::Vector3d measure_position(const Sighting& node, const PoseGoal& goal, Probe& probe) {
  const Eigen::Vector3d point = node.reference_from_node * goal.point_in_node;
  Eigen::Vector3d residual = point - *goal.position;
  const Eigen::Vector3d counts = take_slack(goal.position_slack, residual);
  probe.add({.link = node.link, .at = point, .gain = counts.asDiagonal()});
  return residual;
}

// How r = log(q) changes as q is turned from the left: the inverse of SO(3)'s left Jacobian.
Eigen::Matrix3d log_derivative(const Eigen::Quaterniond& q, const Eigen::Vector3d& r) {
  const double squared_angle = r.squaredNorm();
  double bend = 1.0 / 12;
  if (squared_angle > 1e-6) {
    const double half_cotangent = std::abs(q.w()) / (2 * q.vec().norm());
    bend = (1 - std::sqrt(squared_angle) * half_cotangent) / squared_angle;
  }
  return (1 - bend * squared_angle) * Eigen::Matrix3d::Identity() - cross_matrix(r / 2) +
         bend * r * r.transpose();
}

Eigen::Vector3d measure_rotation(const Sighting& node, const PoseGoal& goal, int block,
                                 Probe& probe) {
  Eigen::Matrix3d linear = node.reference_from_node.linear();
  const Eigen::Matrix3d rotation = nearest_rotation(linear);
  const Eigen::Quaterniond target_from_reference = goal.rotation->conjugate();
  const Eigen::Quaterniond turn = target_from_reference * Eigen::Quaterniond(rotation);
  Eigen::Vector3d residual = rotation_vector(turn);
  Dependence dependence{
      .on = Dependence::On::kRotation,
      .block = block,
      .link = node.link,
      .gain = log_derivative(turn, residual) * target_from_reference.toRotationMatrix()};
  if (!goal.rotation_slack_rad.isZero(0)) {
    dependence.gain = take_slack(goal.rotation_slack_rad, residual).asDiagonal() * dependence.gain;
  }
  if (linear != rotation) {
    if (linear.determinant() < 0) linear.col(0) *= -1;
    dependence.stretch = linear * rotation.transpose();
  }
  probe.add(dependence);
  return residual;
}

}  // namespace

Residuals measure(int node, const PoseGoal& goal, Probe& probe) {
  const Sighting sighting = probe.sight(node);
  Residuals residuals{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
  const int rotation_block = goal.position ? 1 : 0;
  if (goal.position) residuals[0] = measure_position(sighting, goal, probe);
  if (goal.rotation) {
    residuals.at(rotation_block) = measure_rotation(sighting, goal, rotation_block, probe);
  }
  return residuals;
}

}  // namespace rigcast::ik
