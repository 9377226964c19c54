#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/kinematics/skeleton.h"
#include "rigcast/v1/pose.pb.h"

namespace rigcast::wire {

using JointMap = google::protobuf::Map<std::string, v1::JointValue>;

// Overwrites what `joints` gives, ignoring limits, and returns the indices of those joints in
// order. A follower is only checked against its leader. Refuses one that disagrees, unknown joints,
// fields that a joint lacks and bad numbers; `pose` may then be half written.
std::vector<int> read_joints(const Skeleton& skeleton, const JointMap& joints,
                             std::span<double> pose);

// Adds one joint's values, unless it has none of its own (a fixed joint or a follower).
void write_joint(const SkeletonJoint& joint, std::span<const double> pose, JointMap& out);

// The same for a joint's own numbers, as Joint::rest holds them.
void read_values(const Joint& joint, const v1::JointValue& given, std::span<double> values);
void write_values(const Joint& joint, std::span<const double> values, v1::JointValue& out);

v1::JointKind to_wire(JointKind kind);

}  // namespace rigcast::wire
