#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "client/client.h"
#include "rigcast/v1/watch_service.pb.h"

namespace rigcast::client {

struct WatchOptions {
  // Waits for a server and a rig that are not there at the start. Default: throws.
  bool wait = false;
  // Called after each failed attempt to connect, and when the connection is lost.
  std::function<void(const RpcError&)> on_lost;
  std::stop_token stop;
};

// Returns whether to go on. The state's pose is whole, however many pieces it came in. A state with
// `snapshot` or `deleted` stands alone, and the first after each connection is one; in the others,
// lists such as pins, drags and markers are set only where they have changed.
using StateHandler = std::function<bool(const v1::WatchRigResponse& state)>;

// Follows a rig on the calling thread until `on_state` or `options.stop` ends it. A slow handler
// skips states and always gets the last. A lost connection is remade for as long as it takes; other
// failures throw RpcError.
void watch(const Client& client, const std::string& rig, const StateHandler& on_state,
           const WatchOptions& options = {});

}  // namespace rigcast::client
