#pragma once

#include <string>

#include "common/humanoid/retarget.h"
#include "rigcast/v1/humanoid_service.pb.h"
#include "server/live/registry.h"

// Durable changes to the pose of a humanoid. humanoid_service.proto says what each does.
namespace rigcast::state {

v1::MirrorPoseResponse mirror_pose(Registry& registry, const v1::MirrorPoseRequest& request,
                                   const std::string& user);

// A rig in some pose, for another to take after.
struct PosedSource {
  std::shared_ptr<const Structure> structure;
  Pose pose;
};

// `pose` is the target's on entry. The request's seed is laid over it.
humanoid::RetargetedPose retarget_pose(const PosedSource& source,
                                       const v1::ComputeRetargetedPoseRequest& request,
                                       const Structure& target, Pose& pose);

// `find_source` is not called for a retry of a change that was made.
v1::ApplyRetargetedPoseResponse apply_retargeted_pose(
    Registry& registry, const v1::ApplyRetargetedPoseRequest& request, const std::string& user,
    const std::function<PosedSource()>& find_source);

}  // namespace rigcast::state
