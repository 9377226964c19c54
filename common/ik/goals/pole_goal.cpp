// r = radius * angle
//
// The radius is the elbow's distance from the line between the limb's ends, and the angle is from
// the target to the elbow about that line. The angle alone would leap as the limb straightens.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ik/goals.h"
#include "kinematics/fk.h"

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

bool apart_from_parent(const Skeleton& skeleton, int node) {
  return !parent_from_node(skeleton, skeleton.rest_pose, node).translation().isZero(1e-9);
}

}  // namespace

LimbEnds limb_ends(const Skeleton& skeleton, int node, const PoleGoal& goal) {
  LimbEnds ends{goal.upper_node, goal.lower_node};
  for (int at = node; ends.upper_node < 0 && at >= 0; at = skeleton.nodes[at].parent) {
    if (apart_from_parent(skeleton, at)) ends.upper_node = skeleton.nodes[at].parent;
  }
  for (int at = node + 1; ends.lower_node < 0 && at < skeleton.nodes[node].subtree_end; ++at) {
    if (apart_from_parent(skeleton, at)) ends.lower_node = at;
  }
  return ends;
}

Residuals measure(int node, const PoleGoal& goal, Probe& probe) {
  const LimbEnds ends = limb_ends(probe.skeleton(), node, goal);
  const Sighting upper = probe.sight(ends.upper_node);
  const Sighting middle = probe.sight(node);
  const Sighting lower = probe.sight(ends.lower_node);
  const Eigen::Vector3d origin = upper.reference_from_node.translation();
  const Eigen::Vector3d line = lower.reference_from_node.translation() - origin;

  Residuals residuals{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
  const double negligible = 1e-9 * line.norm();
  if (!(negligible > 1e-150)) return residuals;
  const OffLine pole = off_line(goal.target - origin, line);
  OffLine elbow = off_line(middle.reference_from_node.translation() - origin, line);
  if (pole.radius <= 1e-6 * line.norm()) {
    // A target on the line has no side. Calling that a miss keeps the solver from seeking it out.
    residuals[0].x() = elbow.radius * std::max(std::numbers::pi - goal.slack_rad, 0.0);
    return residuals;
  }
  if (elbow.radius <= negligible) elbow.outward = pole.outward;

  const Eigen::Vector3d axis = line.normalized();
  const Eigen::Vector3d past_pole = axis.cross(pole.outward);
  Eigen::Vector3d angle_rad(
      std::atan2(past_pole.dot(elbow.outward), pole.outward.dot(elbow.outward)), 0, 0);
  if (take_slack(Eigen::Vector3d::Constant(goal.slack_rad), angle_rad).x() == 0) return residuals;
  residuals[0] = elbow.radius * angle_rad;

  // Moving an end shifts the line past the elbow and past the pole, each by its share.
  const Eigen::Vector3d by_elbow = angle_rad.x() * elbow.outward + axis.cross(elbow.outward);
  const Eigen::Vector3d by_line = elbow.radius / pole.radius * past_pole;
  const auto depends_on = [&](const Sighting& end, const Eigen::Vector3d& slope) {
    probe.add({.link = end.link,
               .at = end.reference_from_node.translation(),
               .gain = Eigen::Vector3d::UnitX() * slope.transpose()});
  };
  depends_on(middle, by_elbow);
  depends_on(upper, (1 - pole.along) * by_line - (1 - elbow.along) * by_elbow);
  depends_on(lower, pole.along * by_line - elbow.along * by_elbow);
  return residuals;
}

}  // namespace rigcast::ik
