#pragma once

#include <stop_token>
#include <string>

#include "client/client.h"
#include "common/kinematics/skeleton.h"

namespace rigcast::viewer {

// Plans a motion to a named pose, and drags the rig along it in real time, so that every viewer
// sees it and it is one step of undo. Returns what to tell the user, or throws if there is no
// motion. `halt` ends it where it has got to.
std::string move_to_named_pose(const client::Client& client, const std::string& rig,
                               const Skeleton& skeleton, const std::string& pose,
                               const client::CallOptions& options, const std::stop_token& halt);

}  // namespace rigcast::viewer
