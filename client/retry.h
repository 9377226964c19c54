#pragma once

#include <functional>

#include "client/client.h"

namespace rigcast::client {

// Whether the call never left this machine.
bool failed_to_connect(const grpc::Status& status);

// Runs `attempt` with a fresh context until it succeeds, the failure is not a lost connection, or
// ConnectOptions::retry_for is used up. Throws RpcError for the last failure.
void with_retries(const Client& client, const CallOptions& options,
                  const std::function<grpc::Status(grpc::ClientContext&)>& attempt);

// Waits a moment before another attempt, and lets the channel reconnect meanwhile.
void pause_to_reconnect(const Client& client);

}  // namespace rigcast::client
