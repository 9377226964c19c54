// A point is wrapped in a sphere, which grows at each link on the way to the base to hold all that
// the link's motion can sweep. A target outside the last sphere is out of reach.

#include "common/ik/core/reach.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/ik/goals/residuals.h"

namespace rigcast::ik {
namespace {

constexpr double kRounding = 1 + 1e-9;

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

// Sweeps each sphere from its own link to the one that the two have in common, and returns that.
int sweep_to_common_link(const Objective& objective, Sphere& a, int a_link, Sphere& b, int b_link) {
  while (a_link != b_link) {
    Sphere& sphere = a_link > b_link ? a : b;
    int& index = a_link > b_link ? a_link : b_link;
    const Link& link = objective.mechanism().links()[index];
    sphere = swept(link, objective.variables().all()[link.variable], sphere);
    index = link.parent;
  }
  return a_link;
}

bool position_is_out_of_reach(const Objective& objective, const Goal& goal,
                              const GoalReach::Point& given, double tolerance) {
  const Anchor& node = objective.mechanism().anchor(goal.node);
  const Anchor& reference = objective.mechanism().anchor(goal.reference);
  Sphere point = {node.link_from_node * given.point_in_node};
  Sphere target =
      transformed(reference.link_from_node, {given.target, given.slack.norm() + tolerance});
  const int common = sweep_to_common_link(objective, point, node.link, target, reference.link);
  if (common != reference.link) {
    return (point.center - target.center).norm() > kRounding * (point.radius + target.radius);
  }
  // The target stands still, so its slack can be taken for the box that it is.
  point = transformed(reference.link_from_node.inverse(), point);
  Eigen::Vector3d gap = point.center - given.target;
  take_slack(given.slack, gap);
  return gap.norm() > kRounding * (point.radius + tolerance);
}

// A point of a link, and where in the world it has to be.
struct Pinned {
  int link = 0;
  Sphere point_in_link;
  Sphere target_in_world;
};

std::optional<Pinned> pinned_by(const Objective& objective, const Block& block) {
  const Goal& goal = *objective.goals()[block.goal];
  const GoalReach reach = reach_of(goal);
  if (block.is_angle || !reach.point) return std::nullopt;
  const Anchor& node = objective.mechanism().anchor(goal.node);
  const Anchor& reference = objective.mechanism().anchor(goal.reference);
  if (reference.link != 0) return std::nullopt;
  const Sphere target = {reach.point->target, reach.point->slack.norm() + block.tolerance};
  return Pinned{node.link,
                {node.link_from_node * reach.point->point_in_node},
                transformed(reference.link_from_node, target)};
}

// Whether the targets lie further apart than the links between the two points can span.
bool cannot_span(const Objective& objective, Pinned a, Pinned b) {
  const Link& common = objective.mechanism().links()[sweep_to_common_link(
      objective, a.point_in_link, a.link, b.point_in_link, b.link)];
  const double span = (a.point_in_link.center - b.point_in_link.center).norm() +
                      a.point_in_link.radius + b.point_in_link.radius;
  const double gap = (a.target_in_world.center - b.target_in_world.center).norm() -
                     a.target_in_world.radius - b.target_in_world.radius;
  return !common.skewed && gap > kRounding * std::abs(common.scale) * span;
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

bool is_held_out_of_reach(const Objective& objective, const Level& level) {
  return std::ranges::any_of(objective.blocks(level), [&](const Block& block) {
    const std::optional<Pinned> wanted = pinned_by(objective, block);
    const auto holds_it_back = [&](const Block& above) {
      const std::optional<Pinned> held = pinned_by(objective, above);
      return held && cannot_span(objective, *wanted, *held);
    };
    return wanted &&
           (is_out_of_reach(objective, block) ||
            std::ranges::any_of(objective.blocks().first(level.first_block), holds_it_back));
  });
}

}  // namespace rigcast::ik
