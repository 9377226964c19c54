#include "client/servers/server_list.h"

#include <fmt/format.h>
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <utility>

#include "common/base/address.h"

namespace rigcast::client {
namespace {

constexpr int kKeepaliveMs = 15'000;
// gRPC also gives this to the kernel, as the time for which sent bytes may go unacknowledged. A
// call that has filled the socket of a frozen server cannot be cancelled, and ends only by that.
constexpr int kListedKeepaliveTimeoutMs = 4'000;

std::string without_outer_spaces(std::string text) {
  constexpr const char* kSpaces = " \t\r\n";
  text.erase(text.find_last_not_of(kSpaces) + 1);
  return text.erase(0, text.find_first_not_of(kSpaces));
}

[[noreturn]] void refuse_address(const std::string& address, const std::string& list) {
  throw RpcError(
      grpc::INVALID_ARGUMENT,
      fmt::format("the server address '{}'{} is not HOST:PORT, such as {}; several are "
                  "separated by commas",
                  address, address != list ? fmt::format(" in '{}'", list) : "", kDefaultServer));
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

}  // namespace

std::vector<std::string> split_addresses(const std::string& list) {
  std::vector<std::string> addresses;
  std::istringstream items(list);
  for (std::string address; std::getline(items, address, ',');) {
    address = without_outer_spaces(address);
    if (address.empty() || std::ranges::count(addresses, address) > 0) continue;
    if (!parse_address(address) || address.find_first_of("/; \t\r\n") != std::string::npos)
      refuse_address(address, list);
    addresses.push_back(address);
  }
  if (addresses.empty()) refuse_address("", list);
  return addresses;
}

ServerList::ServerList(std::vector<std::string> addresses, const ConnectOptions& options)
    : addresses_(std::move(addresses)), credentials_(credentials_for(options)) {
  order_.reserve(addresses_.size());
  for (const std::string& address : addresses_) {
    Endpoint& server = endpoints_.emplace_back();
    server.address = address;
    server.channel = open_channel(address);
    order_.push_back(&server);
  }
  std::ranges::shuffle(order_, std::random_device());
}

Endpoint& ServerList::current() const {
  const std::lock_guard lock(mutex_);
  return *order_.front();
}

std::vector<Endpoint*> ServerList::in_order() const {
  const std::lock_guard lock(mutex_);
  return order_;
}

void ServerList::demote(const Endpoint& server) {
  const std::lock_guard lock(mutex_);
  const auto place = std::ranges::find(order_, &server);
  std::rotate(place, place + 1, order_.end());
}

std::shared_ptr<grpc::Channel> ServerList::open_channel(const std::string& address) const {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A connection of its own, so that one client's transfer does not delay another's poses.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                   has_several() ? kListedKeepaliveTimeoutMs : kKeepaliveMs);
  // What newer releases of gRPC go by.
  arguments.SetInt("grpc.http2.ping_timeout_ms", kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Without the scheme, a host named "unix" or "dns" would be taken for one.
  return grpc::CreateCustomChannel("dns:///" + address, credentials_, arguments);
}

}  // namespace rigcast::client
