#pragma once

#include <memory>

#include "rigcast/v1/pose_service.pb.h"
#include "server/api/sessions/session.h"

namespace rigcast::api {

// Solves the latest step of a drag, skipping those that it has no time for. The drag is committed
// however the stream ends, unless the client cancels it or a step fails.
std::unique_ptr<SessionOf<v1::DragRequest, v1::DragResponse>> open_drag(SessionContext context);

}  // namespace rigcast::api
