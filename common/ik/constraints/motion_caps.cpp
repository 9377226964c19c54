#include "common/ik/constraints/motion_caps.h"

#include <algorithm>

#include "common/ik/mechanism/selection.h"

namespace rigcast::ik {

MotionCaps motion_caps(const SkeletonJoint& joint, const Options& options,
                       const JointSetting& setting) {
  MotionCaps caps{setting.max_turn_rad.value_or(options.max_turn_rad),
                  setting.max_slide.value_or(options.max_slide)};
  if (options.time_step_s) {
    caps.turn_rad =
        std::min(caps.turn_rad, joint.allowed_speed.turn_rad_per_s * *options.time_step_s);
    caps.slide = std::min(caps.slide, joint.allowed_speed.slide_per_s * *options.time_step_s);
  }
  return caps;
}

JointSetting setting_with_caps(const Skeleton& skeleton, const Options& options, int joint) {
  JointSetting setting{.joint = joint};
  for (const JointSetting& given : options.joints) {
    if (independent_joint(skeleton, given.joint) != joint) continue;
    setting.locked = setting.locked || given.locked;
    setting.stiffness *= given.stiffness;
    if (given.max_turn_rad) setting.max_turn_rad = given.max_turn_rad;
    if (given.max_slide) setting.max_slide = given.max_slide;
  }
  const MotionCaps caps = motion_caps(skeleton.joints[joint], options, setting);
  setting.max_turn_rad = caps.turn_rad;
  setting.max_slide = caps.slide;
  return setting;
}

std::vector<int> joints_without_speed_limit(const Skeleton& skeleton, std::span<const int> joints) {
  std::vector<int> unlimited;
  for (const int index : joints) {
    const SkeletonJoint& joint = skeleton.joints[index];
    if (joint.passive) continue;  // Its motors hold it back.
    const bool turns = joint.kind != JointKind::kPrismatic;
    const bool slides = !turns || joint.kind == JointKind::kPlanar || joint.dofs > 3;
    if ((turns && joint.allowed_speed.turn_rad_per_s == kUnbounded) ||
        (slides && joint.allowed_speed.slide_per_s == kUnbounded)) {
      unlimited.push_back(index);
    }
  }
  return unlimited;
}

bool has_caps(const Options& options) {
  return options.time_step_s || options.max_turn_rad < kUnbounded ||
         options.max_slide < kUnbounded ||
         std::ranges::any_of(options.joints, [](const JointSetting& setting) {
           return setting.max_turn_rad.value_or(kUnbounded) < kUnbounded ||
                  setting.max_slide.value_or(kUnbounded) < kUnbounded;
         });
}

}  // namespace rigcast::ik
