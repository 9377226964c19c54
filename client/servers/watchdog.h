#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "client/servers/server_list.h"

namespace rigcast::client {

// Cancels the calls on a server that has frozen or been cut off with its socket still open, so that
// they can go on at another. A call that is only long looks the same, so a quiet server is sent
// health checks on the side. With one server there is nowhere to go, and it does nothing.
class Watchdog {
 public:
  // A call is watched for as long as this lives.
  class Guard {
   public:
    Guard(Watchdog& watchdog, Endpoint& server, grpc::ClientContext& context);
    ~Guard();
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

    [[nodiscard]] bool was_cancelled() const { return cancelled_; }

   private:
    friend class Watchdog;

    Watchdog& watchdog_;
    Endpoint& server_;
    grpc::ClientContext& context_;
    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::atomic<bool> cancelled_ = false;
  };

  explicit Watchdog(ServerList& servers);

 private:
  void run(const std::stop_token& stop);
  Endpoint* await_quiet_server(const std::stop_token& stop);
  bool should_leave(Endpoint& server, const std::stop_token& stop) const;
  bool answers_afresh(const Endpoint& server, const std::stop_token& stop) const;
  void cancel_calls(const Endpoint& server);

  ServerList& servers_;
  std::mutex mutex_;
  std::condition_variable_any tick_;
  std::vector<Guard*> calls_;

  std::jthread thread_;  // Last, so that it starts after the rest and is joined before it.
};

}  // namespace rigcast::client
