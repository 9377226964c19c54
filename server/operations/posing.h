#pragma once

#include <string>

#include "common/ik/solve.h"
#include "rigcast/v1/pose_service.pb.h"
#include "server/live/registry.h"

// Durable changes to the pose and the pins. pose_service.proto says what each does.
namespace rigcast::state {

Receipt update_pose(Registry& registry, const v1::UpdatePoseRequest& request,
                    const std::string& user);

v1::ApplyIkResponse apply_ik(Registry& registry, const v1::ApplyIkRequest& request,
                             const std::string& user, const ik::Cancelled& cancelled = {});

Receipt update_pins(Registry& registry, const v1::UpdatePinsRequest& request,
                    const std::string& user, const ik::Cancelled& cancelled = {});

}  // namespace rigcast::state
