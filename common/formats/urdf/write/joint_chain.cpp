#include "common/formats/urdf/write/joint_chain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/formats/urdf/write/stretch.h"
#include "common/kinematics/joint_motion.h"
#include "common/kinematics/pose.h"

namespace rigcast::formats::urdf_export {
namespace {

using Step = JointChain::Step;

bool floats(const SkeletonJoint& joint) { return joint.dofs == 6; }

bool is_unbounded(const Range& range) {
  return range.lower == -kUnbounded && range.upper == kUnbounded;
}

Step turn_step(const SkeletonJoint& joint, const Eigen::Vector3d& axis, const Range& limits,
               double start) {
  return {{joint.name, JointKind::kRevolute, axis, limits, joint.speed_limits.turn_rad_per_s},
          start};
}

Step slide_step(const SkeletonJoint& joint, const Eigen::Vector3d& axis, const Range& limits,
                double start) {
  return {{joint.name, JointKind::kPrismatic, axis, limits, joint.speed_limits.slide_per_s}, start};
}

// A follower needs no limits in a rig. In URDF it does, and those of its leader give it some.
Range scalar_limits(const SkeletonJoint& joint, const Skeleton& skeleton) {
  const Range& own = joint.limits[0];
  if (joint.leader < 0 || joint.kind == JointKind::kContinuous || !is_unbounded(own)) return own;
  if (joint.leader_scale == 0) return {joint.leader_shift, joint.leader_shift};
  const Range& leading = skeleton.joints[joint.leader].limits[0];
  const auto [lower, upper] =
      std::minmax({joint.leader_scale * leading.lower, joint.leader_scale * leading.upper});
  return {lower + joint.leader_shift, upper + joint.leader_shift};
}

// A planar or floating joint has one velocity, for its turns and its slides alike.
Step compound_step(const SkeletonJoint& joint, JointKind kind, const Eigen::Matrix3d& stretch,
                   ExportJob& job) {
  Step step{{joint.name, kind}};
  const SpeedLimits& speeds = joint.speed_limits;
  if (speeds.turn_rad_per_s == speeds.slide_per_s && stretch.isIdentity()) {
    step.joint.speed = speeds.turn_rad_per_s;
  } else if (std::min(speeds.turn_rad_per_s, speeds.slide_per_s) < kUnbounded) {
    job.warn_of("planar and floating joints lose their speed limits", joint.name);
  }
  return step;
}

std::vector<Step> planar_steps(const SkeletonJoint& joint, const double* start,
                               const Eigen::Matrix3d& stretch, ExportJob& job) {
  // URDF's own has no limits, and MoveIt and Pinocchio take its plane for xy whatever its axis
  // says.
  if (joint.axis == Eigen::Vector3d::UnitZ() && joint.second_axis == Eigen::Vector3d::UnitX() &&
      std::ranges::all_of(joint.limits, is_unbounded) && stretch.isIdentity()) {
    return {compound_step(joint, JointKind::kPlanar, stretch, job)};
  }
  return {slide_step(joint, joint.second_axis, joint.limits[0], start[0]),
          slide_step(joint, joint.axis.cross(joint.second_axis), joint.limits[1], start[1]),
          turn_step(joint, joint.axis, joint.limits[2], start[2])};
}

// Two swings and then the twist, which is a hinge if it may not swing.
std::vector<Step> ball_steps(const SkeletonJoint& joint, ExportJob& job) {
  constexpr double kPi = std::numbers::pi;
  const RotationLimits& limits = joint.rotation_limits;
  Range twist{std::max(limits.twist_rad.lower, -kPi), std::min(limits.twist_rad.upper, kPi)};
  if (twist.lower == -kPi && twist.upper == kPi) twist = {};
  const Step twisting = turn_step(joint, limits.twist_axis, twist, 0);
  if (limits.swing_rad == 0) {
    job.warn_of("ball joints that cannot swing become hinges", joint.name);
    return {twisting};
  }
  if (is_constrained(joint)) {
    job.warn_of("limits of swing and twist are only approximated, by a range for each axis",
                joint.name);
  }
  const Range swing = limits.swing_rad < kPi ? Range{-limits.swing_rad, limits.swing_rad} : Range();
  const Eigen::Vector3d across = limits.twist_axis.unitOrthogonal();
  return {turn_step(joint, across, swing, 0),
          turn_step(joint, limits.twist_axis.cross(across), swing, 0), twisting};
}

// Ball, free and character joints.
JointChain rotation_chain(const SkeletonJoint& joint, const double* start,
                          const Eigen::Matrix3d& stretch, ExportJob& job) {
  JointChain chain;
  if (joint.kind != JointKind::kBall) chain.before.translate(Eigen::Vector3d(start));
  chain.before.rotate(Eigen::Quaterniond(start + channel_slice(joint, Channel::kRotation).offset));
  if (joint.kind == JointKind::kCharacter) {
    chain.scale_after = Eigen::Vector3d(start + channel_slice(joint, Channel::kScale).offset);
  }
  if (!floats(joint)) {
    chain.steps = ball_steps(joint, job);
    return chain;
  }
  chain.steps = {compound_step(joint, JointKind::kFree, stretch, job)};
  if (is_constrained(joint)) job.warn_of("floating joints lose their limits", joint.name);
  if (!chain.before.matrix().isIdentity(1e-12)) {
    job.warn_of("floating joints are measured from where they are now", joint.name);
  }
  return chain;
}

}  // namespace

Pose starting_pose(ExportJob& job) {
  Pose start(job.pose.begin(), job.pose.end());
  for (const SkeletonJoint& joint : job.skeleton.joints) {
    if (joint.width == 0 || floats(joint)) continue;
    const Slice rotation = channel_slice(joint, Channel::kRotation);
    const Slice moving = rotation.width > 0 ? rotation : Slice{0, joint.width};
    bool is_posed = false;
    for (int i = moving.offset; i < moving.offset + moving.width; ++i) {
      const double value =
          rotation.width > 0 ? joint.rest[i]
                             : std::clamp(0.0, joint.limits.at(i).lower, joint.limits.at(i).upper);
      is_posed = is_posed || std::abs(start[joint.offset + i] - value) > 1e-9;
      start[joint.offset + i] = value;
    }
    if (is_posed) job.warn_of("URDF holds no pose, so these joints lose their values", joint.name);
  }
  return start;
}

JointChain joint_chain(const SkeletonJoint& joint, const Pose& start,
                       const Eigen::Matrix3d& stretch, ExportJob& job) {
  const double* values = start.data() + joint.offset;
  JointChain chain;
  switch (joint.kind) {
    case JointKind::kFixed:
      chain.steps = {Step{{joint.name}}};
      break;
    case JointKind::kRevolute:
    case JointKind::kContinuous:
      chain.steps = {turn_step(joint, joint.axis, scalar_limits(joint, job.skeleton),
                               scalar_value(joint, start))};
      break;
    case JointKind::kPrismatic:
      chain.steps = {slide_step(joint, joint.axis, scalar_limits(joint, job.skeleton),
                                scalar_value(joint, start))};
      break;
    case JointKind::kUniversal:
      chain.steps = {turn_step(joint, joint.axis, joint.limits[0], values[0]),
                     turn_step(joint, joint.second_axis, joint.limits[1], values[1])};
      break;
    case JointKind::kPlanar:
      chain.steps = planar_steps(joint, values, stretch, job);
      break;
    case JointKind::kBall:
    case JointKind::kFree:
    case JointKind::kCharacter:
      chain = rotation_chain(joint, values, stretch, job);
      break;
  }
  if (chain.steps.size() > 1) {
    job.warn_of(
        fmt::format("{} joints become a joint for each axis, named NAME_0, NAME_1 and so on",
                    to_string(joint.kind)),
        joint.name);
    for (std::size_t i = 0; i < chain.steps.size(); ++i) {
      chain.steps[i].joint.name += fmt::format("_{}", i);
    }
  }
  return chain;
}

}  // namespace rigcast::formats::urdf_export
