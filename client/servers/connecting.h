#pragma once

#include <chrono>
#include <span>
#include <stop_token>

#include "client/servers/server_list.h"

// Waiting for a connection before a call starts. One can fail by chance, so if it has failed and
// yet something listens on the port, both of these give the channel a moment to try again.
namespace rigcast::client {

using Deadline = std::chrono::system_clock::time_point;

// It reports nothing: the call that follows does.
void await_connection(const Endpoint& server, Deadline deadline, const std::stop_token& stop);

// Connects to the servers in order, giving each a short head start on the next, so that a silent
// one costs little. Null if none has a connection in time.
Endpoint* first_to_connect(std::span<Endpoint* const> servers, Deadline deadline,
                           const std::stop_token& stop);

}  // namespace rigcast::client
