#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/support/status_code_enum.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace google::protobuf {
class Message;
}

namespace grpc {
class ClientContext;
class Status;
}  // namespace grpc

namespace rigcast::client {

inline constexpr const char* kDefaultServer = "127.0.0.1:7410";

struct ConnectOptions {
  // HOST:PORT, or several with commas between for servers that share a database. Default:
  // $RIGCAST_SERVER, else kDefaultServer.
  std::string server;
  std::string token;  // Default: $RIGCAST_TOKEN, else none.
  bool tls = false;
  std::filesystem::path
      ca_file;       // PEM certificates to trust in place of the system's; implies tls.
  std::string user;  // Names the caller where no token does. Default: the login name.
  // How long a call waits for a server that has gone away. One that never answered is not waited
  // for.
  std::chrono::milliseconds retry_for{10'000};
};

struct CallOptions {
  std::optional<std::chrono::milliseconds> timeout;  // Retries included. Default: none.
  std::stop_token stop;                              // Ends the call with CANCELLED.
};

// A failed call. what() is a message for the user: the server's, if it was reached.
class RpcError : public std::runtime_error {
 public:
  RpcError(grpc::StatusCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] grpc::StatusCode code() const { return code_; }

 private:
  grpc::StatusCode code_;
};

// A connection to one server, made on first use and remade when lost. Copies share it, and any
// thread may use them.
//
// Given several addresses, it starts at one by chance, and stays there until that server stops,
// freezes or loses its database. Calls and streams then go on at another.
class Client {
 public:
  explicit Client(ConnectOptions options = {});

  // Makes the unary call that takes this request, or throws RpcError:
  //
  //   const auto pose = client.call<v1::GetPoseResponse>(request);
  //
  // A call that loses its connection is sent again. A change still applies once, because an empty
  // `request_id` is filled in first.
  template <class Response>
  Response call(const google::protobuf::Message& request, const CallOptions& options = {}) const {
    Response response;
    call(request, response, options);
    return response;
  }

  // Follows `next_page_token` and merges the pages. They all come from one state of the rig.
  template <class Response>
  Response call_paged(const google::protobuf::Message& request,
                      const CallOptions& options = {}) const {
    Response response;
    call_paged(request, response, options);
    return response;
  }

  void call(const google::protobuf::Message& request, google::protobuf::Message& response,
            const CallOptions& options = {}) const;
  void call_paged(const google::protobuf::Message& request, google::protobuf::Message& response,
                  const CallOptions& options = {}) const;

  // With the defaults filled in.
  [[nodiscard]] const ConnectOptions& options() const;

  // Those in options().server, in its order and each once.
  [[nodiscard]] const std::vector<std::string>& addresses() const;
  // The one of them that answered last, or is to be tried next.
  [[nodiscard]] const std::string& current_server() const;

  // For calls through the generated stubs: the current server's channel, a context that carries the
  // token and the user, and the check that throws RpcError unless a status is OK. Once that has
  // thrown UNAVAILABLE, the next address is the current one.
  [[nodiscard]] const std::shared_ptr<grpc::Channel>& channel() const;
  [[nodiscard]] std::unique_ptr<grpc::ClientContext> new_context() const;
  void check(const grpc::Status& status) const;

  // Whether a server has ever answered.
  [[nodiscard]] bool has_reached_server() const;

  struct Connection;  // For the library's own use.

 private:
  std::shared_ptr<Connection> connection_;
};

// 128 random bits, in hex.
std::string new_request_id();

}  // namespace rigcast::client
