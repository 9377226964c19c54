#include "client/servers/failures.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/servers/port_probe.h"
#include "rigcast/v1/status.pb.h"

namespace rigcast::client {
namespace {

const char* connection_hint(const ConnectOptions& options) {
  return options.tls ? "check the address, that the server uses TLS, and --ca-file"
                     : "check the address, and give --tls if the server uses TLS";
}

bool refuses_connections(const Endpoint& server) {
  return probe_port(parse_address(server.address).value()) == PortState::kRefused;
}

std::string explain_no_connection(const ConnectOptions& options, const Endpoint& server,
                                  const std::string& detail) {
  if (refuses_connections(server)) {
    return fmt::format(
        "no server is running at {}; start one with 'rigcast-server', or name another with "
        "--server HOST:PORT",
        server.address);
  }
  return fmt::format("cannot reach a server at {}; {} ({})", server.address,
                     connection_hint(options), detail);
}

}  // namespace

bool is_server_fault(const grpc::Status& status) {
  v1::StatusDetails details;
  return details.ParseFromString(status.error_details()) &&
         std::ranges::any_of(details.details(), &google::protobuf::Any::Is<v1::ServerFault>);
}

bool failed_to_connect(const Endpoint& server, const grpc::Status& status) {
  if (status.error_code() != grpc::UNAVAILABLE || is_server_fault(status)) return false;
  // A channel whose connection broke is idle, and one whose server answered is ready.
  const grpc_connectivity_state state = server.channel->GetState(/*try_to_connect=*/false);
  return state == GRPC_CHANNEL_TRANSIENT_FAILURE || state == GRPC_CHANNEL_CONNECTING;
}

bool worth_reconnecting(grpc::StatusCode code) {
  // A server that stops may cancel its streams, and a proxy that resets one gives UNKNOWN.
  return code == grpc::UNAVAILABLE || code == grpc::CANCELLED || code == grpc::UNKNOWN;
}

RpcError explain_failure(const ConnectOptions& options, const Endpoint& server,
                         const grpc::Status& status) {
  const grpc::StatusCode code = status.error_code();
  const std::string detail = status.error_message();
  if (failed_to_connect(server, status)) {
    return {code, explain_no_connection(options, server, detail)};
  }
  if (code == grpc::UNAVAILABLE && !is_server_fault(status)) {
    return {code, fmt::format("lost the server at {}: {}", server.address, detail)};
  }
  if (code == grpc::UNIMPLEMENTED && detail.empty()) {
    return {code, fmt::format("the server at {} lacks this call; it may be an older release",
                              server.address)};
  }
  return {code, detail};
}

std::string why_unconnected(const ConnectOptions& options, const Endpoint& server) {
  if (server.channel->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_TRANSIENT_FAILURE) {
    return "no answer";
  }
  if (refuses_connections(server)) return "no server is running there";
  return fmt::format("cannot connect; {}", connection_hint(options));
}

}  // namespace rigcast::client
