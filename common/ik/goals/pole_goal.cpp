// r = radius * angle
//
// The radius is the elbow's distance from the line between the limb's ends, and the angle is from
// the target to the elbow about that line. The angle alone would leap as the limb straightens.

#include "common/ik/goals/pole_goal.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/base/error.h"
#include "common/ik/goals/checks.h"
#include "common/ik/goals/context.h"
#include "common/ik/goals/residuals.h"
#include "common/kinematics/limb.h"

namespace rigcast::ik {
namespace {

// A point by where it lies along the limb's line, and how it stands off from it.
struct OffLine {
  double along = 0;  // 0 at the upper end, 1 at the lower.
  double radius = 0;
  Eigen::Vector3d outward;  // Of unit length, unless the radius is 0.
};

OffLine off_line(const Eigen::Vector3d& from_upper, const Eigen::Vector3d& line) {
  const double along = from_upper.dot(line) / line.squaredNorm();
  const Eigen::Vector3d offset = from_upper - along * line;
  return {along, offset.norm(), offset.normalized()};
}

}  // namespace

GoalNodes PoleGoal::nodes(const Skeleton& skeleton, int node) const {
  const LimbEnds ends = limb_ends(skeleton, node, {upper_node, lower_node});
  return {.observed = {ends.upper_node, ends.lower_node}};
}

GoalReach PoleGoal::reach() const { return {}; }

void PoleGoal::check(const Skeleton& skeleton, int node) const {
  require_point(target, "target");
  require_node_or_none(skeleton, upper_node);
  require_node_or_none(skeleton, lower_node);
  const LimbEnds ends = limb_ends(skeleton, node, {upper_node, lower_node});
  if (ends.upper_node < 0 || ends.lower_node < 0) {
    refuse("a pole needs a limb on both sides of its node; name the {} node",
           ends.upper_node < 0 ? "upper" : "lower");
  }
  if (ends.upper_node == node || ends.lower_node == node || ends.upper_node == ends.lower_node) {
    refuse("a pole needs three different nodes");
  }
}

Residuals PoleGoal::residuals(int node, GoalContext& context) const {
  const LimbEnds ends = limb_ends(context.skeleton(), node, {upper_node, lower_node});
  const NodeFrame upper = context.frame_of(ends.upper_node);
  const NodeFrame middle = context.frame_of(node);
  const NodeFrame lower = context.frame_of(ends.lower_node);
  const Eigen::Vector3d origin = upper.reference_from_node.translation();
  const Eigen::Vector3d line = lower.reference_from_node.translation() - origin;

  Residuals found{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
  const double negligible = 1e-9 * line.norm();
  if (!(negligible > 1e-150)) return found;
  const OffLine pole = off_line(target - origin, line);
  OffLine elbow = off_line(middle.reference_from_node.translation() - origin, line);
  if (pole.radius <= 1e-6 * line.norm()) {
    // A target on the line has no side. Calling that a miss keeps the solver from seeking it out.
    found[0].x() = elbow.radius * std::max(std::numbers::pi - slack_rad, 0.0);
    return found;
  }
  if (elbow.radius <= negligible) elbow.outward = pole.outward;

  const Eigen::Vector3d axis = line.normalized();
  const Eigen::Vector3d past_pole = axis.cross(pole.outward);
  Eigen::Vector3d angle_rad(
      std::atan2(past_pole.dot(elbow.outward), pole.outward.dot(elbow.outward)), 0, 0);
  if (take_slack(Eigen::Vector3d::Constant(slack_rad), angle_rad).x() == 0) return found;
  found[0] = elbow.radius * angle_rad;

  // Moving an end shifts the line past the elbow and past the pole, each by its share.
  const Eigen::Vector3d by_elbow = angle_rad.x() * elbow.outward + axis.cross(elbow.outward);
  const Eigen::Vector3d by_line = elbow.radius / pole.radius * past_pole;
  const auto depends_on = [&](const NodeFrame& end, const Eigen::Vector3d& slope) {
    context.add({.link = end.link,
                 .at = end.reference_from_node.translation(),
                 .gain = Eigen::Vector3d::UnitX() * slope.transpose()});
  };
  depends_on(middle, by_elbow);
  depends_on(upper, (1 - pole.along) * by_line - (1 - elbow.along) * by_elbow);
  depends_on(lower, pole.along * by_line - elbow.along * by_elbow);
  return found;
}

}  // namespace rigcast::ik
