#pragma once

#include <Eigen/Core>
#include <span>

#include "common/kinematics/skeleton.h"

namespace rigcast::viewer {

// The ground that a rig stands on, and the size of the scene. In its axes z is up and the rig faces
// +x.
struct Ground {
  Eigen::Matrix3d world_from_ground = Eigen::Matrix3d::Identity();  // A rotation.
  double height = 0;                                                // Along its own z.
  double size = 1;
};

// With z up the front is +x, as in ROS. With y up it is +z, as in glTF.
Eigen::Matrix3d ground_axes(const Eigen::Vector3d& up);

// The ground is at height 0 if the rig seems built for that, else under the rig at rest.
// `hull` holds the rig as it is posed.
Ground find_ground(const Skeleton& skeleton, std::span<const Eigen::Vector3d> hull);

}  // namespace rigcast::viewer
