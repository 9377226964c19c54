#pragma once

#include <memory>

#include "rigcast/v1/stream_service.pb.h"
#include "server/api/sessions/session.h"

namespace rigcast::api {

// Merges joint states as they come, and shows the latest at a pace that watchers can use. Its
// values go when the stream ends, however it ends.
std::unique_ptr<SessionOf<v1::StreamJointStatesRequest, v1::StreamJointStatesResponse>>
open_joint_stream(SessionContext context);

}  // namespace rigcast::api
