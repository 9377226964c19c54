#include "model/validate.h"

#include <cmath>
#include <string_view>

#include "ik/goals.h"
#include "ik/problem.h"
#include "ik/selection.h"
#include "model/error.h"
#include "style/prior.h"

namespace rigcast::ik {
namespace {

constexpr double kWidestRatio = 1e6;

void require_ratio(double ratio, std::string_view what) {
  if (!(ratio >= 1 / kWidestRatio && ratio <= kWidestRatio)) {
    refuse("{} is {}; it must be from 1e-6 to 1e6", what, ratio);
  }
}

void require_not_negative(double number, std::string_view what) {
  if (!(number >= 0)) refuse("{} is {}; it must not be negative", what, number);
}

void require_slack(const Eigen::Vector3d& slack) {
  for (const double width : slack) require_not_negative(width, "slack");
}

void require_point(const Eigen::Vector3d& point, std::string_view what) {
  require_finite({point.data(), 3}, what);
}

void require_direction(const Eigen::Vector3d& direction, std::string_view what) {
  require_point(direction, what);
  if (direction.squaredNorm() < 1e-200) refuse("{} is zero, and so points nowhere", what);
}

void require_node(const Skeleton& skeleton, int node) {
  if (node < -1 || node >= std::ssize(skeleton.nodes)) refuse("the rig has no node {}", node);
}

void require_joint(const Skeleton& skeleton, int joint) {
  if (joint < 0 || joint >= std::ssize(skeleton.joints)) refuse("the rig has no joint {}", joint);
}

void check_kind(const Skeleton& /*skeleton*/, int /*node*/, const PoseGoal& goal) {
  if (!goal.position && !goal.rotation) refuse("its pose needs a position, a rotation or both");
  if (goal.position) require_point(*goal.position, "position");
  if (goal.rotation && !(std::abs(goal.rotation->squaredNorm() - 1) < 1e-9)) {
    refuse("rotation is not a unit quaternion");
  }
  require_point(goal.point_in_node, "point");
  require_slack(goal.position_slack);
  require_slack(goal.rotation_slack_rad);
}

void check_kind(const Skeleton& /*skeleton*/, int /*node*/, const AimGoal& goal) {
  require_point(goal.target, "target");
  require_direction(goal.axis_in_node, "axis");
  require_point(goal.point_in_node, "point");
  require_not_negative(goal.slack_rad, "slack");
}

void check_kind(const Skeleton& /*skeleton*/, int /*node*/, const AlignGoal& goal) {
  require_direction(goal.direction, "direction");
  require_direction(goal.axis_in_node, "axis");
  require_not_negative(goal.slack_rad, "slack");
}

void check_kind(const Skeleton& skeleton, int node, const PoleGoal& goal) {
  require_point(goal.target, "target");
  require_not_negative(goal.slack_rad, "slack");
  require_node(skeleton, goal.upper_node);
  require_node(skeleton, goal.lower_node);
  const LimbEnds ends = limb_ends(skeleton, node, goal);
  if (ends.upper_node < 0 || ends.lower_node < 0) {
    refuse("a pole needs a limb on both sides of its node; name the {} node",
           ends.upper_node < 0 ? "upper" : "lower");
  }
  if (ends.upper_node == node || ends.lower_node == node || ends.upper_node == ends.lower_node) {
    refuse("a pole needs three different nodes");
  }
}

void check_kind(const Skeleton& skeleton, int node, const CenterOfMassGoal& goal) {
  require_point(goal.position, "position");
  require_slack(goal.slack);
  bool has_mass = false;
  for_each_mass(skeleton, node, [&](int /*index*/) { has_mass = true; });
  if (!has_mass) refuse("there is no centre of mass, for no node there has a mass");
}

void check_goal(const Skeleton& skeleton, const Goal& goal) {
  for (const int node : {goal.node, goal.reference, goal.stop_node}) require_node(skeleton, node);
  const bool is_center = std::holds_alternative<CenterOfMassGoal>(goal.kind);
  if (goal.node < 0 && !is_center) refuse("a goal names no node");
  const std::string_view name =
      goal.node < 0 ? std::string_view("the whole rig") : skeleton.nodes[goal.node].name;
  in_context("goal on", name, [&] {
    std::visit([&](const auto& kind) { check_kind(skeleton, goal.node, kind); }, goal.kind);
    require_ratio(goal.weight, "weight");
    if (goal.stop_node >= 0 && !is_center && !is_within(skeleton, goal.node, goal.stop_node) &&
        !is_within(skeleton, goal.reference, goal.stop_node)) {
      refuse("the chain cannot stop at '{}', which is not an ancestor",
             skeleton.nodes[goal.stop_node].name);
    }
  });
}

void check_joints(const Skeleton& skeleton, const Options& options) {
  for (const JointSetting& setting : options.joints) {
    require_joint(skeleton, setting.joint);
    in_context("joint", skeleton.joints[setting.joint].name, [&] {
      require_ratio(setting.stiffness, "stiffness");
      require_not_negative(setting.max_turn_rad.value_or(0), "max_turn");
      require_not_negative(setting.max_slide.value_or(0), "max_slide");
    });
  }
  const Posture& posture = options.posture;
  if (!posture.joints.empty() && posture.pose.size() != skeleton.rest_pose.size()) {
    refuse("the posture has {} numbers, and a pose of this rig {}", posture.pose.size(),
           skeleton.rest_pose.size());
  }
  for (const int index : posture.joints) {
    require_joint(skeleton, index);
    const SkeletonJoint& joint = skeleton.joints[index];
    require_finite(std::span(posture.pose).subspan(joint.offset, joint.width), "the posture");
  }
}

void require_count(int count, int most, std::string_view what) {
  if (count < 0 || count > most) refuse("{} is {}; the most is {}", what, count, most);
}

void check_styles(const Skeleton& skeleton, const Options& options) {
  require_count(static_cast<int>(options.styles.size()), kMaxStyles, "the number of styles");
  if (options.max_solutions > 0) {
    refuse("a style picks one solution, the likeliest; leave out max_solutions or the style");
  }
  double total_weight = 0;
  for (const StyleUse& use : options.styles) {
    if (use.prior == nullptr || !use.prior->is_for(skeleton)) {
      fail(ErrorCode::kFailedPrecondition, "the style was not prepared for the rig as it now is");
    }
    require_finite({&use.weight, 1}, "a style's weight");
    require_not_negative(use.weight, "a style's weight");
    total_weight += use.weight;
    if (use.holds_latent || !use.latent.empty()) use.prior->require_latent(use.latent);
  }
  if (total_weight == 0) refuse("no style has any weight; give one a weight above 0");
}

}  // namespace

void validate(const Skeleton& skeleton, const Problem& problem) {
  const Options& options = problem.options;
  if (problem.goals.empty() && options.posture.joints.empty() && options.styles.empty()) {
    refuse("there is nothing to solve; give a goal, a posture or a style");
  }
  require_count(static_cast<int>(problem.goals.size()), kMaxGoals, "the number of goals");
  require_count(options.max_iterations, kMaxIterations, "max_iterations");
  require_count(options.max_solutions, kMaxSolutions, "max_solutions");
  require_not_negative(options.position_tolerance, "position_tolerance");
  if (!(options.rotation_tolerance_rad > 0)) {
    refuse("rotation_tolerance is {}; it must be positive", options.rotation_tolerance_rad);
  }
  require_not_negative(options.max_turn_rad, "max_turn");
  require_not_negative(options.max_slide, "max_slide");
  for (const Goal& goal : problem.goals) check_goal(skeleton, goal);
  check_joints(skeleton, options);
  if (!options.styles.empty()) check_styles(skeleton, options);
}

}  // namespace rigcast::ik
