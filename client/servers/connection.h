#pragma once

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "client/client.h"
#include "client/servers/server_list.h"
#include "client/servers/watchdog.h"

namespace rigcast::client {

// What the copies of a Client share.
struct Client::Connection {
  Connection(ConnectOptions settings, std::vector<std::string> addresses)
      : options(std::move(settings)), servers(std::move(addresses), options), watchdog(servers) {}

  static Connection& of(const Client& client) { return *client.connection_; }

  const ConnectOptions options;
  ServerList servers;
  Watchdog watchdog;
  std::atomic<bool> reached = false;
};

}  // namespace rigcast::client
