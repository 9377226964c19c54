// Position:     r = p - target
// Orientation:  r = log(target' R), where R is the node's nearest rotation

#include "common/ik/goals/pose_goal.h"

#include <cmath>

#include "common/base/error.h"
#include "common/ik/goals/checks.h"
#include "common/ik/goals/context.h"
#include "common/ik/goals/residuals.h"
#include "common/model/cross_matrix.h"
#include "common/model/rotation.h"

namespace rigcast::ik {
namespace {

Eigen::Vector3d measure_position(const NodeFrame& node, const PoseGoal& goal,
                                 GoalContext& context) {
  const Eigen::Vector3d point = node.reference_from_node * goal.point_in_node;
  Eigen::Vector3d residual = point - *goal.position;
  if (!context.wants_terms() && goal.position_slack.isZero(0)) return residual;
  const Eigen::Vector3d counts = take_slack(goal.position_slack, residual);
  context.add({.link = node.link, .at = point, .gain = counts.asDiagonal()});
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

Eigen::Vector3d measure_rotation(const NodeFrame& node, const PoseGoal& goal, int block,
                                 GoalContext& context) {
  Eigen::Matrix3d linear = node.reference_from_node.linear();
  const Eigen::Matrix3d rotation = node.is_rigid ? linear : nearest_rotation(linear);
  const Eigen::Matrix3d target_from_reference = goal.rotation->conjugate().toRotationMatrix();
  const Eigen::Quaterniond turn(Eigen::Matrix3d(target_from_reference * rotation));
  // Where the goal is met, the angle and its sine differ by less than 1e-15.
  Eigen::Vector3d residual =
      turn.vec().squaredNorm() < 1e-10 ? Eigen::Vector3d(2 * turn.vec()) : rotation_vector(turn);
  if (!context.wants_terms()) {
    if (!goal.rotation_slack_rad.isZero(0)) take_slack(goal.rotation_slack_rad, residual);
    return residual;
  }
  JacobianTerm term{.on = JacobianTerm::On::kRotation,
                    .block = block,
                    .link = node.link,
                    .gain = log_derivative(turn, residual) * target_from_reference};
  if (!goal.rotation_slack_rad.isZero(0)) {
    term.gain = take_slack(goal.rotation_slack_rad, residual).asDiagonal() * term.gain;
  }
  if (linear != rotation) {
    if (linear.determinant() < 0) linear.col(0) *= -1;
    term.stretch = linear * rotation.transpose();
  }
  context.add(term);
  return residual;
}

}  // namespace

GoalNodes PoseGoal::nodes(const Skeleton& /*skeleton*/, int /*node*/) const {
  return {.tip_in_node = point_in_node};
}

GoalReach PoseGoal::reach() const {
  GoalReach proof{.angle_needs_turns = true};
  if (position) proof.point = GoalReach::Point{point_in_node, *position, position_slack};
  return proof;
}

void PoseGoal::check(const Skeleton& /*skeleton*/, int /*node*/) const {
  if (!position && !rotation) refuse("its pose needs a position, a rotation or both");
  if (position) require_point(*position, "position");
  if (rotation && !(std::abs(rotation->squaredNorm() - 1) < 1e-9)) {
    refuse("rotation is not a unit quaternion");
  }
  require_point(point_in_node, "point");
}

Residuals PoseGoal::residuals(int node, GoalContext& context) const {
  const NodeFrame frame = context.frame_of(node);
  Residuals found{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
  const int rotation_block = position ? 1 : 0;
  if (position) found[0] = measure_position(frame, *this, context);
  if (rotation) {
    found.at(rotation_block) = measure_rotation(frame, *this, rotation_block, context);
  }
  return found;
}

}  // namespace rigcast::ik
