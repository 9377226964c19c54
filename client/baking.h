#pragma once

#include <functional>

#include "client/client.h"
#include "rigcast/v1/authoring_service.pb.h"

namespace rigcast::client {

// Returns the last message. If the connection is lost it starts again, and still applies once.
v1::BakeClipResponse bake_clip(
    const Client& client, v1::BakeClipRequest request,
    const std::function<void(const v1::BakeClipResponse&)>& on_progress = {},
    const CallOptions& options = {});

}  // namespace rigcast::client
