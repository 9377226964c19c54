#include "server/cluster/peers/peers.h"

#include <grpcpp/create_channel.h>

#include <utility>
#include <vector>

#include "server/access/exposure.h"

namespace rigcast::cluster {
namespace {

// A server that stops cancels its calls, and a connection that is reset may give UNKNOWN.
bool is_unanswered(grpc::StatusCode code) {
  return code == grpc::UNAVAILABLE || code == grpc::CANCELLED || code == grpc::UNKNOWN;
}

std::shared_ptr<grpc::Channel> open_peer_channel(const Peer& peer, const Options& options) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  // Leases do not show a cut between two servers that both reach the database. A server takes a
  // ping no more often than every 5 s.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 6'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 4'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 4'000);  // What newer releases of gRPC go by.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 4'000);  // It bounds each attempt.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  if (!options.peer_name.empty()) arguments.SetSslTargetNameOverride(options.peer_name);
  return grpc::CreateCustomChannel(
      "dns:///" + peer.address,
      options.credentials ? options.credentials : grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Peers::Peers(Options options, std::string secret, const Membership& membership, Owners& owners)
    : options_(std::move(options)),
      secret_(std::move(secret)),
      membership_(membership),
      owners_(owners) {}

std::unique_ptr<PeerCall> Peers::open(const Peer& peer, std::string_view method, Check check) {
  return start(peer, fmt::format("/rigcast.internal.PeerService/{}", method), {}, std::move(check));
}

std::unique_ptr<PeerCall> Peers::forward(const Peer& peer, const std::string& path,
                                         const api::Call& call, Check check) {
  PeerCall::Metadata metadata = {{api::kUserKey, call.user()}};
  // Without tokens nothing has vetted this text, and gRPC aborts on a control character.
  if (!call.caller().hash.empty())
    metadata[api::kAuthorizationKey] = call.context().metadata(api::kAuthorizationKey);
  return start(peer, path, std::move(metadata), std::move(check));
}

void Peers::ask_all(std::string_view method, const Message& request,
                    const std::function<void(const Peer&, PeerCall&)>& read) {
  const auto ask = [&, deadline = uptime() + std::chrono::seconds(1)](const Peer& peer) {
    try {
      const auto call = open(peer, method, [&] {
        if (uptime() > deadline) fail(ErrorCode::kUnavailable, "it is too slow");
      });
      call->write_last(request);
      read(peer, *call);
    } catch (const std::runtime_error&) {
      owners_.doubt(peer.id);
    }
  };
  const std::vector<Peer> all = membership_.peers();
  std::vector<std::jthread> askers;
  askers.reserve(all.size());
  for (const Peer& peer : all) askers.emplace_back(ask, peer);
}

std::unique_ptr<PeerCall> Peers::start(const Peer& peer, const std::string& path,
                                       PeerCall::Metadata metadata, Check check) {
  metadata[api::kPeerKey] = secret_;
  PeerCall::Hooks hooks;
  hooks.check = [this, peer, check = std::move(check)] {
    if (check) check();
    if (!membership_.has_gone(peer)) return;
    membership_.require_database();
    fail_to_reach(peer, "its lease has ended");
  };
  hooks.fail = [this, peer](const grpc::Status& status) {
    if (is_unanswered(status.error_code())) fail_to_reach(peer, status.error_message());
    throw api::StatusError(
        {static_cast<api::StatusCode>(status.error_code()), status.error_message()});
  };
  return std::make_unique<PeerCall>(channel_to(peer), path, metadata, std::move(hooks));
}

void Peers::fail_to_reach(const Peer& peer, std::string_view cause) {
  owners_.doubt(peer.id);
  throw api::StatusError(
      {api::StatusCode::kUnavailable,
       fmt::format("the rig's owner, at {}, cannot answer: {}", peer.address, cause)});
}

std::shared_ptr<grpc::Channel> Peers::channel_to(const Peer& peer) {
  const std::lock_guard lock(mutex_);
  if (const auto found = links_.find(peer.id); found != links_.end()) return found->second.channel;
  if (!options_.credentials && !options_.insecure && !access::is_loopback(peer.address)) {
    fail(ErrorCode::kFailedPrecondition,
         "the rig's owner is at {}, and this server has no TLS to reach it with; give every server "
         "--tls-cert and --tls-key, or --insecure",
         peer.address);
  }
  return links_.emplace(peer.id, Link{peer, open_peer_channel(peer, options_)})
      .first->second.channel;
}

void Peers::close_unused_channels() {
  const std::lock_guard lock(mutex_);
  std::erase_if(links_, [&](const auto& entry) { return membership_.has_gone(entry.second.peer); });
}

}  // namespace rigcast::cluster
