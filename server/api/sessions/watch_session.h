#pragma once

#include <memory>

#include "rigcast/v1/watch_service.pb.h"
#include "server/api/sessions/session.h"

namespace rigcast::api {

// Sends a rig's latest state whenever it has changed and the client has a credit.
std::unique_ptr<SessionOf<v1::WatchRigRequest, v1::WatchRigResponse>> open_watch(
    SessionContext context);

}  // namespace rigcast::api
