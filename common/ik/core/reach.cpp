// A point is wrapped in a sphere, which grows at each link on the way to the base to hold all that
// the link's motion can sweep. A target outside the last sphere is out of reach.

#include "common/ik/core/reach.h"

#include <algorithm>
#include <cmath>

#include "common/ik/goals/residuals.h"

namespace rigcast::ik {
namespace {

struct Sphere {
  Eigen::Vector3d center;
  double radius = 0;
};

// By Gershgorin's bound on how far the transform stretches, which is exact if it keeps angles.
Sphere transformed(const Eigen::Affine3d& transform, const Sphere& sphere) {
  const Eigen::Matrix3d metric = transform.linear().transpose() * transform.linear();
  const double stretch = std::sqrt(metric.cwiseAbs().colwise().sum().maxCoeff());
  return {transform * sphere.center, stretch * sphere.radius};
}

// From the link's coordinates to its parent's.
Sphere swept(const Link& link, const Variable& variable, Sphere sphere) {
  if (link.kind == Link::Kind::kTurn) {
    sphere.radius += sphere.center.head<2>().norm();
    sphere.center.head<2>().setZero();
  } else if (link.kind == Link::Kind::kBall) {
    sphere.radius += sphere.center.norm();
    sphere.center.setZero();
  } else if (const double travel = variable.range.upper - variable.range.lower;
             std::isfinite(travel)) {
    sphere.radius += std::abs(link.multiplier) * travel / 2;
    sphere.center.z() += link.multiplier * (variable.range.lower + travel / 2) + link.shift;
  } else {
    sphere.radius = kUnbounded;
  }
  return transformed(link.parent_from_base, sphere);
}

bool position_is_out_of_reach(const Objective& objective, const Goal& goal,
                              const GoalReach::Point& given, double tolerance) {
  const std::span<const Link> links = objective.mechanism().links();
  const Anchor& node = objective.mechanism().anchor(goal.node);
  const Anchor& reference = objective.mechanism().anchor(goal.reference);
  Sphere point = {node.link_from_node * given.point_in_node};
  Sphere target =
      transformed(reference.link_from_node, {given.target, given.slack.norm() + tolerance});
  int point_link = node.link;
  int target_link = reference.link;
  while (point_link != target_link) {
    Sphere& sphere = point_link > target_link ? point : target;
    int& index = point_link > target_link ? point_link : target_link;
    const Link& link = links[index];
    sphere = swept(link, objective.variables().all()[link.variable], sphere);
    index = link.parent;
  }

  constexpr double kRounding = 1 + 1e-9;
  if (target_link != reference.link) {
    return (point.center - target.center).norm() > kRounding * (point.radius + target.radius);
  }
  // The target stands still, so its slack can be taken for the box that it is.
  point = transformed(reference.link_from_node.inverse(), point);
  Eigen::Vector3d gap = point.center - given.target;
  take_slack(given.slack, gap);
  return gap.norm() > kRounding * (point.radius + tolerance);
}

// Whether any link between a goal's node and its reference turns or, if that counts, slides.
bool moves_between(const Mechanism& mechanism, const Goal& goal, bool slides_count) {
  int own = mechanism.anchor(goal.node).link;
  int other = mechanism.anchor(goal.reference).link;
  while (own != other) {
    int& index = own > other ? own : other;
    if (slides_count || mechanism.links()[index].kind != Link::Kind::kSlide) return true;
    index = mechanism.links()[index].parent;
  }
  return false;
}

}  // namespace

bool is_out_of_reach(const Objective& objective, const Block& block) {
  if (objective.variables().all().empty()) return true;
  const Goal& goal = *objective.goals()[block.goal];
  const GoalReach reach = reach_of(goal);
  if (block.is_angle) return !moves_between(objective.mechanism(), goal, !reach.angle_needs_turns);
  return reach.point && position_is_out_of_reach(objective, goal, *reach.point, block.tolerance);
}

}  // namespace rigcast::ik
