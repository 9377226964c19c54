#pragma once

#include <grpcpp/security/credentials.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "client/client.h"

namespace rigcast::client {

// One of the servers that a client was given.
struct Endpoint {
  void note_sign_of_life() { heard_at = std::chrono::steady_clock::now(); }

  std::string address;
  std::shared_ptr<grpc::Channel> channel;
  std::atomic<std::chrono::steady_clock::time_point> heard_at{};
};

// The addresses in "a:1,b:2", each once. Throws RpcError for one that is not HOST:PORT.
std::vector<std::string> split_addresses(const std::string& list);

// A client's servers, in the order in which to try them. That starts out random, so that clients
// with the same list spread over it. Any thread may use it.
class ServerList {
 public:
  ServerList(std::vector<std::string> addresses, const ConnectOptions& options);

  [[nodiscard]] const std::vector<std::string>& addresses() const { return addresses_; }
  [[nodiscard]] bool has_several() const { return addresses_.size() > 1; }

  [[nodiscard]] Endpoint& current() const;
  [[nodiscard]] std::vector<Endpoint*> in_order() const;  // The current one is first.

  // Makes it the last to be tried.
  void demote(const Endpoint& server);

  // Each channel is a connection of its own, made on first use.
  [[nodiscard]] std::shared_ptr<grpc::Channel> open_channel(const std::string& address) const;

 private:
  const std::vector<std::string> addresses_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  std::deque<Endpoint> endpoints_;

  mutable std::mutex mutex_;
  std::vector<Endpoint*> order_;
};

}  // namespace rigcast::client
