#pragma once

#include <grpcpp/support/status.h>

#include <string>

#include "client/client.h"
#include "client/servers/server_list.h"

// What a failed call means, and how to say it to the user.
namespace rigcast::client {

// Whether the server itself said that its storage or its machine has failed.
bool is_server_fault(const grpc::Status& status);

// Whether a call that has just ended with `status` failed for want of a connection, rather than
// losing one or being turned away by the server.
bool failed_to_connect(const Endpoint& server, const grpc::Status& status);

// Whether a stream that has ended so may only have lost its connection.
bool worth_reconnecting(grpc::StatusCode code);

// For a call that has just ended at this server with a status other than OK.
RpcError explain_failure(const ConnectOptions& options, const Endpoint& server,
                         const grpc::Status& status);

// A few words, to follow the server's address in a list of those that were tried.
std::string why_unconnected(const ConnectOptions& options, const Endpoint& server);

}  // namespace rigcast::client
