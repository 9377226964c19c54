#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "common/humanoid/body/body.h"

// A pose of a body in the terms of body.h, which say nothing of the rig's own joints. Places and
// directions are on the stage.
namespace rigcast::humanoid {

struct Leg {
  Eigen::Vector3d hip = Eigen::Vector3d::Zero();
  Eigen::Vector3d knee = Eigen::Vector3d::Zero();
  Eigen::Vector3d ankle = Eigen::Vector3d::Zero();
  Eigen::Quaterniond stage_from_foot = Eigen::Quaterniond::Identity();

  [[nodiscard]] Eigen::Vector3d at(const Eigen::Vector3d& point_in_foot) const {
    return ankle + stage_from_foot * point_in_foot;
  }
};
using Stance = Paired<Leg>;

inline Eigen::Vector3d pelvis_of(const Stance& stance) {
  return (stance.left.hip + stance.right.hip) / 2;
}
double lowest_sole(const Body& body, const Stance& stance);

struct BodyPose {
  // For each of Body::bones. The feet's are repeated in `stance`; see turn_foot().
  std::vector<Eigen::Quaterniond> stage_from_bone;
  Stance stance;

  void move(const Eigen::Isometry3d& motion);
  void lift(double height) { move(Eigen::Isometry3d(Eigen::Translation3d(0, 0, height))); }
};

// The canonical frame of a bone whose carrier lies so in the world.
Eigen::Quaterniond stage_from_bone(const Body& body, const Bone& bone,
                                   const Eigen::Affine3d& world_from_carrier);

BodyPose read_body_pose(const Body& body, std::span<const double> pose);

// Finds the stance that the bones' frames give, with the pelvis at a place.
void hang_legs(const Body& body, const Eigen::Vector3d& pelvis, BodyPose& pose);

// Gives a foot a new frame, and takes its toes along.
void turn_foot(const Body& body, Side side, const Eigen::Quaterniond& stage_from_foot,
               BodyPose& pose);

// Bends the knee and swings the leg to bring the ankle as near a place as it gets. The foot keeps
// its frame.
void reach_with_leg(const Body& body, Side side, const Eigen::Vector3d& ankle, BodyPose& pose);

}  // namespace rigcast::humanoid
