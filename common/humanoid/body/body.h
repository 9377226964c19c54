#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/humanoid/body/bone_map.h"
#include "common/kinematics/skeleton.h"

// A recognised body, in terms that do not depend on a rig's axes, unit or rest pose.
//
// The *stage* has the world's origin and unit, with x ahead of the body at rest, y to its left and
// z up. Each bone has a *canonical frame*. They all line up with the stage when the body stands in
// a T-pose, palms down and feet flat.
namespace rigcast::humanoid {

struct Bone {
  Part part = Part::kHips;
  Side side = Side::kLeft;
  int segment = 0;  // Its place along a spine, neck or finger.
  int parent = -1;  // Into Body::bones.
  int node = 0;
  // The node that it is rigid with. That is `node`, unless a motor further down twists the bone.
  int carrier = 0;
  // The joints that turn it against its parent. Twist and helper bones are not among them.
  std::vector<int> joints;
  Eigen::Matrix3d carrier_from_bone = Eigen::Matrix3d::Identity();  // Orthogonal; it may mirror.
  // These two are in the reference pose.
  Eigen::Quaterniond stage_from_bone = Eigen::Quaterniond::Identity();
  Eigen::Vector3d place = Eigen::Vector3d::Zero();  // Of its node, on the stage.
};

// Points of a foot, in its canonical frame and from its ankle.
struct Foot {
  Eigen::Vector3d ball = Eigen::Vector3d::Zero();  // Where the toes bend, above the sole.
  double sole_depth = 0;                           // Below the ankle.

  [[nodiscard]] double ball_height() const { return sole_depth + ball.z(); }
  [[nodiscard]] Eigen::Vector3d under_ball() const { return {ball.x(), ball.y(), -sole_depth}; }
  [[nodiscard]] Eigen::Vector3d under_heel() const { return {-ball.x() / 3, 0, -sole_depth}; }
};

struct Body {
  const Skeleton* skeleton = nullptr;
  BoneMap map;
  std::vector<Bone> bones;         // Parents first, from the hips.
  std::vector<int> helper_joints;  // Those that lie between bones, and belong to none.
  Pose reference_pose;             // What it was measured in; nearly always the rest pose.
  Eigen::Matrix3d world_from_stage = Eigen::Matrix3d::Identity();
  double leg_length = 1;
  double rest_floor = 0;  // The height of its soles in the reference pose.
  Paired<Foot> feet;
  int root_joint = -1;  // The nearest at or above the hips that can move and turn them, if any.
  int sliding_root =
      -1;  // The nearest that IK may move so; a bone's translation is only for clips.

  // Into `bones`, or -1. A rigid trunk's chest is its hips.
  [[nodiscard]] int find(Part part, Side side = Side::kLeft, int segment = 0) const;
  // For a bone that every body has.
  [[nodiscard]] const Bone& bone(Part part, Side side = Side::kLeft) const {
    return bones[find(part, side)];
  }
  // The bones of a spine, neck or finger, in order.
  [[nodiscard]] std::vector<int> segments(Part part, Side side = Side::kLeft) const;
  [[nodiscard]] Eigen::Vector3d up() const { return world_from_stage.col(2); }

  // The bone's joint, if that alone can give it any orientation. Null on most robots.
  [[nodiscard]] const SkeletonJoint* free_joint(const Bone& bone) const;
};

// The way that a bone of an arm or a leg points in its canonical frame.
Eigen::Vector3d along_limb(Part part, Side side);
// What an elbow or knee turns about as it bends, in the canonical frame of either of its bones.
Eigen::Vector3d bending_axis(Part part, Side side);

// The same rotation on the other side of the body.
inline Eigen::Quaterniond mirrored(const Eigen::Quaterniond& turn) {
  return {turn.w(), -turn.x(), turn.y(), -turn.z()};
}

}  // namespace rigcast::humanoid
