#include "client/client.h"

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "client/port_probe.h"
#include "client/retry.h"
#include "common/base/address.h"

namespace rigcast::client {
namespace {

void default_from_environment(std::string& setting, const char* variable) {
  const char* value = std::getenv(variable);
  if (setting.empty() && value != nullptr) setting = value;
}

std::string login_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : fmt::format("user{}", getuid());
}

ConnectOptions with_defaults(ConnectOptions options) {
  default_from_environment(options.server, "RIGCAST_SERVER");
  default_from_environment(options.token, "RIGCAST_TOKEN");
  if (options.server.empty()) options.server = kDefaultServer;
  if (options.user.empty()) options.user = login_name();
  options.tls = options.tls || !options.ca_file.empty();

  if (!parse_address(options.server) || options.server.find('/') != std::string::npos) {
    throw RpcError(grpc::INVALID_ARGUMENT,
                   fmt::format("the server address '{}' is not HOST:PORT, such as {}",
                               options.server, kDefaultServer));
  }
  // gRPC would abort the process on a control character in a header.
  if (!std::ranges::all_of(options.token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw RpcError(grpc::INVALID_ARGUMENT,
                   "the token holds a space, a line break or another character that no token has");
  }
  return options;
}

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const ConnectOptions& options) {
  if (!options.tls) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  if (!options.ca_file.empty()) {
    std::ostringstream pem;
    pem << std::ifstream(options.ca_file).rdbuf();
    tls.pem_root_certs = pem.str();
    if (tls.pem_root_certs.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
      throw RpcError(grpc::INVALID_ARGUMENT, fmt::format("cannot read a PEM certificate from '{}'",
                                                         options.ca_file.string()));
    }
  }
  return grpc::SslCredentials(tls);
}

std::shared_ptr<grpc::Channel> open_channel(const ConnectOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A connection of its own, so that one client's transfer does not delay another's poses.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 15'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 15'000);  // What newer releases of gRPC go by.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Without the scheme, a host named "unix" or "dns" would be taken for one.
  return grpc::CreateCustomChannel("dns:///" + options.server, credentials_for(options), arguments);
}

std::string explain_no_connection(const ConnectOptions& options, const std::string& detail) {
  if (probe_port(parse_address(options.server).value()) == PortState::kRefused) {
    return fmt::format(
        "no server is running at {}; start one with 'rigcast-server', or name another with "
        "--server HOST:PORT",
        options.server);
  }
  const char* hint = options.tls ? "check the address, that the server uses TLS, and --ca-file"
                                 : "check the address, and give --tls if the server uses TLS";
  return fmt::format("cannot reach a server at {}; {} ({})", options.server, hint, detail);
}

}  // namespace

struct Client::Connection {
  ConnectOptions options;
  std::shared_ptr<grpc::Channel> channel;
  std::atomic<bool> reached = false;
};

Client::Client(ConnectOptions options) : connection_(std::make_shared<Connection>()) {
  connection_->options = with_defaults(std::move(options));
  connection_->channel = open_channel(connection_->options);
}

const ConnectOptions& Client::options() const { return connection_->options; }

const std::shared_ptr<grpc::Channel>& Client::channel() const { return connection_->channel; }

bool Client::has_reached_server() const { return connection_->reached; }

std::unique_ptr<grpc::ClientContext> Client::new_context() const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("rigcast-user-bin", options().user);
  if (!options().token.empty()) context->AddMetadata("authorization", "Bearer " + options().token);
  return context;
}

void Client::check(const grpc::Status& status) const {
  if (failed_to_connect(*this, status)) {
    throw RpcError(grpc::UNAVAILABLE, explain_no_connection(options(), status.error_message()));
  }
  if (status.error_code() == grpc::UNAVAILABLE && !is_server_fault(status)) {
    throw RpcError(grpc::UNAVAILABLE, fmt::format("lost the server at {}: {}", options().server,
                                                  status.error_message()));
  }
  if (status.ok()) {
    connection_->reached = true;
  } else if (status.error_code() == grpc::UNIMPLEMENTED && status.error_message().empty()) {
    throw RpcError(grpc::UNIMPLEMENTED,
                   fmt::format("the server at {} lacks this call; it may be an older release",
                               options().server));
  } else {
    throw RpcError(status.error_code(), status.error_message());
  }
}

std::string new_request_id() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

}  // namespace rigcast::client
