#pragma once

#include <functional>

#include "client/client.h"

namespace rigcast::client {

// Whether a call that has just ended with `status` failed for want of a connection, rather than
// losing one or being turned away by the server.
bool failed_to_connect(const Client& client, const grpc::Status& status);

// Whether the server itself said that its storage or its machine has failed.
bool is_server_fault(const grpc::Status& status);

// To be called before a call starts. A connection can fail by chance, so if it has failed and yet
// something listens on the port, this gives the channel a moment to try again. It reports nothing:
// the call that follows does.
void await_connection(const Client& client, const CallOptions& options = {});

// Runs `attempt` with a fresh context until it succeeds, the failure is not a lost connection, or
// ConnectOptions::retry_for is used up. Throws RpcError for the last failure.
void with_retries(const Client& client, const CallOptions& options,
                  const std::function<grpc::Status(grpc::ClientContext&)>& attempt);

// Whether a stream that has ended so may only have lost its connection.
bool worth_reconnecting(grpc::StatusCode code);

// Waits a moment before another attempt, and lets the channel reconnect meanwhile.
void pause_to_reconnect(const Client& client);

}  // namespace rigcast::client
