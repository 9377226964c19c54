#pragma once

#include "client/client.h"
#include "client/servers/failures.h"
#include "client/servers/route.h"

namespace rigcast::client {

// Runs `work` until it succeeds, the failure is not a lost connection, or ConnectOptions::retry_for
// is used up. Throws RpcError for the last failure.
void with_retries(const Client& client, const CallOptions& options, const Route::Work& work,
                  const Endpoint* first_choice = nullptr);

// Client::call, tried at `first_choice` before the client's current server.
void call_at(const Client& client, const Endpoint* first_choice,
             const google::protobuf::Message& request, google::protobuf::Message& response,
             const CallOptions& options);

}  // namespace rigcast::client
