#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "server/api/backend.h"
#include "server/grpc/service.h"

namespace rigcast::rpc {

struct ServerOptions {
  std::string address = "127.0.0.1:7410";                  // HOST:PORT. Port 0 picks a free one.
  std::shared_ptr<grpc::ServerCredentials> credentials{};  // Null is plain text.
  // A second port, in plain text, that answers health checks alone. Empty for none.
  std::string health_address{};
  // A peer that answers nothing for this long is dropped.
  std::chrono::seconds peer_timeout{40};
  bool starts_healthy = true;
};

// Serves the whole API, with reflection and health, from construction to destruction.
class Server {
 public:
  // Throws if it cannot listen.
  Server(const api::Backend& backend, const ServerOptions& options);
  // Ends streams, gives other calls a moment to finish, and cancels the rest.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // With the port that was picked.
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string health_address() const;

  // What health checks answer. Any thread may call it.
  void set_healthy(bool healthy) const;

 private:
  class HealthPort;

  std::unique_ptr<HealthPort> health_port_;
  std::vector<std::unique_ptr<Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<StreamLoop> loop_;
  std::string address_;
};

}  // namespace rigcast::rpc
