#include "client/client.h"

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "client/servers/connection.h"
#include "client/servers/failures.h"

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
  return options;
}

void require_sendable(const std::string& token) {
  // gRPC would abort the process on a control character in a header.
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw RpcError(grpc::INVALID_ARGUMENT,
                   "the token holds a space, a line break or another character that no token has");
  }
}

}  // namespace

Client::Client(ConnectOptions options) {
  options = with_defaults(std::move(options));
  std::vector<std::string> listed = split_addresses(options.server);
  require_sendable(options.token);
  connection_ = std::make_shared<Connection>(std::move(options), std::move(listed));
}

const ConnectOptions& Client::options() const { return connection_->options; }

const std::vector<std::string>& Client::addresses() const {
  return connection_->servers.addresses();
}

const std::string& Client::current_server() const { return connection_->servers.current().address; }

const std::shared_ptr<grpc::Channel>& Client::channel() const {
  return connection_->servers.current().channel;
}

bool Client::has_reached_server() const { return connection_->reached; }

std::unique_ptr<grpc::ClientContext> Client::new_context() const {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("rigcast-user-bin", options().user);
  if (!options().token.empty()) context->AddMetadata("authorization", "Bearer " + options().token);
  return context;
}

void Client::check(const grpc::Status& status) const {
  if (status.ok()) {
    connection_->reached = true;
    return;
  }
  Endpoint& server = connection_->servers.current();
  // Another thread may have moved the client on already, to a server that is well.
  const bool has_failed =
      is_server_fault(status) || server.channel->GetState(false) != GRPC_CHANNEL_READY;
  if (status.error_code() == grpc::UNAVAILABLE && has_failed) connection_->servers.demote(server);
  throw explain_failure(options(), server, status);
}

std::string new_request_id() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

}  // namespace rigcast::client
