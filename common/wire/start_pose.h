#pragma once

#include <span>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "common/wire/pose.h"
#include "rigcast/v1/deformation.pb.h"

namespace rigcast::v1 {
class Rig;
}

namespace rigcast::wire {

// How a rig stands when it is first loaded: the `pose` and `deformations` of a Rig message. They
// name joints and nodes, and mean nothing until the rig is compiled, so they travel beside it.
// Whatever is not named is at rest.
struct StartPose {
  JointMap joints;
  std::vector<v1::MeshDeformation> deformations;
};

StartPose start_pose_of(const v1::Rig& rig);

// Names the joints of `pose` that are not at rest.
StartPose start_pose_of(const Skeleton& skeleton, std::span<const double> pose);

// A text file may hold names that no message can carry.
void require_utf8_names(const StartPose& start);

// The packed pose, moved within its limits. Refuses unknown joints and bad numbers.
Pose read_start_pose(const Skeleton& skeleton, const StartPose& start);

}  // namespace rigcast::wire
