#pragma once

#include <functional>

#include "client/client.h"
#include "rigcast/v1/style_service.pb.h"

namespace rigcast::client {

// Returns the last message. If the connection is lost it starts again, and still applies once.
// `options.stop` cancels it.
v1::TrainStyleResponse train_style(
    const Client& client, v1::TrainStyleRequest request,
    const std::function<void(const v1::TrainStyleResponse&)>& on_progress = {},
    const CallOptions& options = {});

}  // namespace rigcast::client
