#include "common/model/validate.h"

#include <cmath>
#include <string_view>

#include "common/base/error.h"
#include "common/collision/scene.h"
#include "common/ik/goals/checks.h"
#include "common/ik/problem.h"
#include "common/ik/style/prior.h"

namespace rigcast::ik {
namespace {

void require_joint(const Skeleton& skeleton, int joint) {
  if (joint < 0 || joint >= std::ssize(skeleton.joints)) refuse("the rig has no joint {}", joint);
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

void check_body(const Options& options) {
  if (options.anatomy == nullptr) {
    fail(ErrorCode::kFailedPrecondition, "natural poses and floors need a humanoid");
  }
  if (options.floor_height) require_point({0, 0, *options.floor_height}, "floor");
  if (options.natural && options.max_solutions > 0) {
    refuse("a natural solve picks one solution, the likeliest; leave out max_solutions or natural");
  }
}

}  // namespace

void validate(const Skeleton& skeleton, const Problem& problem) {
  const Options& options = problem.options;
  if (problem.goals.empty() && options.posture.joints.empty() && options.styles.empty() &&
      !options.natural && !options.closes_every_loop) {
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
  if (options.time_step_s && !(*options.time_step_s > 0 && std::isfinite(*options.time_step_s))) {
    refuse("time_step is {}; it must be a positive number of seconds", *options.time_step_s);
  }
  if (options.collisions && &options.collisions->skeleton() != &skeleton) {
    fail(ErrorCode::kFailedPrecondition, "the shapes were not compiled for the rig as it now is");
  }
  for (const Goal& goal : problem.goals) check_goal(skeleton, goal);
  check_joints(skeleton, options);
  if (options.natural || options.floor_height) check_body(options);
  if (!options.styles.empty()) check_styles(skeleton, options);
}

}  // namespace rigcast::ik
