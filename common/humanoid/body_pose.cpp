#include "common/humanoid/body_pose.h"

#include <algorithm>
#include <cmath>

#include "common/kinematics/fk.h"
#include "common/model/rotation.h"

namespace rigcast::humanoid {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// A robot's motors are not all in one place, so its limbs do not quite point as their carriers do.
void straighten_limb(const Body& body, const LimbParts& parts, Side side,
                     std::span<const Eigen::Affine3d> frames, BodyPose& pose) {
  for (const auto& [part, next] :
       {std::pair(parts.upper, parts.middle), std::pair(parts.middle, parts.end)}) {
    const int index = body.find(part, side);
    if (body.free_joint(body.bones[index]) != nullptr) continue;
    const Vector3d reach = frames[body.bone(next, side).node].translation() -
                           frames[body.bones[index].node].translation();
    Quaterniond& frame = pose.stage_from_bone[index];
    frame = Quaterniond::FromTwoVectors(frame * along_limb(part, side),
                                        body.world_from_stage.transpose() * reach) *
            frame;
  }
}

}  // namespace

double lowest_sole(const Body& body, const Stance& stance) {
  double lowest = kUnbounded;
  for (const Side side : kSides) {
    const Foot& foot = body.feet[side];
    lowest = std::min({lowest, stance[side].at(foot.ball).z() - foot.ball_height(),
                       stance[side].at(foot.under_heel()).z()});
  }
  return lowest;
}

void BodyPose::move(const Eigen::Isometry3d& motion) {
  const Quaterniond turn(motion.linear());
  for (Quaterniond& frame : stage_from_bone) frame = turn * frame;
  for (const Side side : kSides) {
    Leg& leg = stance[side];
    leg = {motion * leg.hip, motion * leg.knee, motion * leg.ankle, turn * leg.stage_from_foot};
  }
}

Quaterniond stage_from_bone(const Body& body, const Bone& bone,
                            const Eigen::Affine3d& world_from_carrier) {
  const Eigen::Matrix3d frame = body.world_from_stage.transpose() *
                                orthogonal_part(world_from_carrier.linear()) *
                                bone.carrier_from_bone;
  // Clips hide bones by scaling them to nothing, which leaves them no frame.
  return frame.allFinite() ? Quaterniond(frame).normalized() : bone.stage_from_bone;
}

BodyPose read_body_pose(const Body& body, std::span<const double> pose) {
  std::vector<Eigen::Affine3d> frames;
  forward_kinematics(*body.skeleton, pose, frames);
  BodyPose read;
  read.stage_from_bone.reserve(body.bones.size());
  for (const Bone& bone : body.bones)
    read.stage_from_bone.push_back(stage_from_bone(body, bone, frames[bone.carrier]));
  for (const Side side : kSides) {
    straighten_limb(body, kArm, side, frames, read);
    straighten_limb(body, kLeg, side, frames, read);
    const auto place = [&](Part part) -> Vector3d {
      return body.world_from_stage.transpose() * frames[body.bone(part, side).node].translation();
    };
    read.stance[side] = {place(kLeg.upper), place(kLeg.middle), place(kLeg.end),
                         read.stage_from_bone[body.find(kLeg.end, side)]};
  }
  return read;
}

void hang_legs(const Body& body, const Vector3d& pelvis, BodyPose& pose) {
  const auto carried = [&](int index, const Vector3d& offset) -> Vector3d {
    return pose.stage_from_bone[index] * (body.bones[index].stage_from_bone.conjugate() * offset);
  };
  for (const Side side : kSides) {
    const int thigh = body.find(kLeg.upper, side);
    const int shin = body.find(kLeg.middle, side);
    const int foot = body.find(kLeg.end, side);
    Leg& leg = pose.stance[side];
    leg.hip =
        pelvis +
        carried(0, (body.bones[thigh].place - body.bone(kLeg.upper, opposite(side)).place) / 2);
    leg.knee = leg.hip + carried(thigh, body.bones[shin].place - body.bones[thigh].place);
    leg.ankle = leg.knee + carried(shin, body.bones[foot].place - body.bones[shin].place);
    leg.stage_from_foot = pose.stage_from_bone[foot];
  }
}

void turn_foot(const Body& body, Side side, const Quaterniond& stage_from_foot, BodyPose& pose) {
  Quaterniond& foot = pose.stage_from_bone[body.find(Part::kFoot, side)];
  if (const int toe = body.find(Part::kToe, side); toe >= 0) {
    pose.stage_from_bone[toe] = stage_from_foot * foot.conjugate() * pose.stage_from_bone[toe];
  }
  foot = pose.stance[side].stage_from_foot = stage_from_foot;
}

void reach_with_leg(const Body& body, Side side, const Vector3d& ankle, BodyPose& pose) {
  Leg& leg = pose.stance[side];
  Quaterniond& thigh = pose.stage_from_bone[body.find(kLeg.upper, side)];
  Quaterniond& shin = pose.stage_from_bone[body.find(kLeg.middle, side)];
  const Vector3d hinge = thigh * bending_axis(kLeg.middle, side);
  const Vector3d upper = leg.knee - leg.hip;
  const Vector3d lower = leg.ankle - leg.knee;
  // The law of cosines, for what the two bones have across the hinge.
  const auto bend_for = [&](const Vector3d& reach) {
    const double across = (reach.squaredNorm() - upper.squaredNorm() - lower.squaredNorm()) / 2 -
                          upper.dot(hinge) * lower.dot(hinge);
    return std::acos(std::clamp(
        across / (upper.cross(hinge).norm() * lower.cross(hinge).norm() + 1e-300), -1.0, 1.0));
  };
  const Quaterniond bend =
      rotation_from_vector((bend_for(ankle - leg.hip) - bend_for(upper + lower)) * hinge);
  const Quaterniond swing = Quaterniond::FromTwoVectors(upper + bend * lower, ankle - leg.hip);
  thigh = swing * thigh;
  shin = swing * bend * shin;
  leg.knee = leg.hip + swing * upper;
  leg.ankle = leg.knee + swing * (bend * lower);
}

}  // namespace rigcast::humanoid
