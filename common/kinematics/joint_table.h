#pragma once

#include "common/kinematics/instancing.h"
#include "common/kinematics/skeleton.h"

namespace rigcast {

// The second stage of compile(). Given a skeleton with its nodes, fills in the joints, resolves
// mimics and lays out the pose.
void add_joints(const InstancedRig& rig, Skeleton& skeleton);

}  // namespace rigcast
