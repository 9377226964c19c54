#pragma once

#include <grpcpp/support/status.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/servers/connecting.h"
#include "client/servers/server_list.h"

namespace rigcast::client {

// One try of a call or a stream, at one server.
class Attempt {
 public:
  Attempt(Endpoint& server, grpc::ClientContext& context) : server_(server), context_(context) {}

  [[nodiscard]] const std::string& address() const { return server_.address; }
  [[nodiscard]] const std::shared_ptr<grpc::Channel>& channel() const { return server_.channel; }
  [[nodiscard]] grpc::ClientContext* context() const { return &context_; }

  // For each message of a transfer. It spares the server a health check.
  void note_progress() { server_.note_sign_of_life(); }

  // For each reply of a watch, a drag or a joint stream. What happens if such a stream breaks once
  // it is open is for its owner to say, so the route then tries no other server.
  void note_open() {
    note_progress();
    is_open_ = true;
  }
  [[nodiscard]] bool is_open() const { return is_open_; }

 private:
  Endpoint& server_;
  grpc::ClientContext& context_;
  bool is_open_ = false;
};

// Takes one call or stream to a server that can serve it, and remembers what it met on the way.
class Route {
 public:
  // Makes the call from its start, and returns how it ended.
  using Work = std::function<grpc::Status(Attempt&)>;

  // `first_choice` is tried before the client's current server.
  Route(const Client& client, const CallOptions& options, const Endpoint* first_choice = nullptr);

  // Tries each server at most once, until one does not fail the call. If all do, the status is
  // UNAVAILABLE, and is a server fault if any of theirs was.
  grpc::Status run(const Work& work);

  // Throws RpcError unless the status that run() has just returned is OK.
  void check(const grpc::Status& status) const;

  // Waits a moment before another run().
  void pause() const;

  // Whether any server has had a connection, for this call or an earlier one.
  [[nodiscard]] bool has_reached_server() const { return reached_; }

 private:
  struct Outcome {
    grpc::Status status;
    bool was_open = false;
  };

  grpc::Status run_on_only_server(const Work& work);
  grpc::Status run_on_each_server(const Work& work);
  Endpoint* take_connected(std::vector<Endpoint*>& untried, Deadline deadline);
  Outcome try_at(Endpoint& server, const Work& work);
  grpc::Status give_up(grpc::StatusCode code, const std::string& details);

  const Client& client_;
  ServerList& servers_;
  const std::stop_token stop_;
  const std::optional<Deadline> deadline_;
  const Endpoint* const first_choice_;

  bool reached_;
  bool has_run_ = false;
  const Endpoint* last_ = nullptr;  // Whose status run() returned. Null if it speaks for several.
  // What went wrong at each server. Nothing stands for a failure to connect.
  std::map<const Endpoint*, std::optional<std::string>> failures_;
};

}  // namespace rigcast::client
