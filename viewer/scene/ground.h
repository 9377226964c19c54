#pragma once

#include <Eigen/Core>
#include <span>

#include "kinematics/skeleton.h"

namespace rigcast::viewer {

// The setting in which a rig is shown. In its axes z is up and the rig faces +x.
struct Stage {
  Eigen::Matrix3d world_from_stage = Eigen::Matrix3d::Identity();  // A rotation.
  double ground_height = 0;                                        // Along the stage's z.
  double size = 1;
};

// With z up the front is +x, as in ROS. With y up it is +z, as in glTF.
Eigen::Matrix3d stage_axes(const Eigen::Vector3d& up);

// The ground is at height 0 if the rig seems built for that, else under the rig at rest.
// `hull` holds the rig as it is posed.
Stage set_stage(const Skeleton& skeleton, std::span<const Eigen::Vector3d> hull);

}  // namespace rigcast::viewer
