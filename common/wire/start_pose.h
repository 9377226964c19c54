#pragma once

#include <span>
#include <string>

#include "kinematics/skeleton.h"

namespace rigcast::v1 {
class Rig;
}

// The `pose` and `deformations` of a Rig message. They are no part of the rig, and mean nothing
// until that is compiled, so they travel beside it as a serialised Rig message with those fields
// alone. Empty is the rest pose.
namespace rigcast::wire {

std::string start_pose_of(const v1::Rig& rig);

// Names the joints that are not at rest.
std::string encode_start_pose(const Skeleton& skeleton, std::span<const double> pose);

// Within limits. Refuses unknown joints and bad numbers.
Pose decode_start_pose(const Skeleton& skeleton, const std::string& start_pose);

}  // namespace rigcast::wire
