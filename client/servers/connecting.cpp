#include "client/servers/connecting.h"

#include <algorithm>
#include <utility>

#include "client/servers/port_probe.h"

namespace rigcast::client {
namespace {

// Time for a few of the channel's attempts. It is also how long a wrong TLS setting takes to show.
constexpr std::chrono::seconds kReconnectGrace{1};
constexpr std::chrono::milliseconds kHeadStart{250};
constexpr std::chrono::milliseconds kStopPoll{20};

bool is_connecting(grpc_connectivity_state state) {
  return state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING;
}

bool is_not_ready(grpc_connectivity_state state) { return state != GRPC_CHANNEL_READY; }

bool is_listening(const Endpoint* server) {
  return probe_port(parse_address(server->address).value()) == PortState::kListening;
}

// The channel makes progress only while it is waited on. Returns its last state.
grpc_connectivity_state wait_while(bool (*keep_waiting)(grpc_connectivity_state),
                                   grpc::Channel& channel, Deadline deadline,
                                   const std::stop_token& stop) {
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    const auto now = Deadline::clock::now();
    if (!keep_waiting(state) || stop.stop_requested() || now >= deadline) return state;
    channel.WaitForStateChange(state, std::min(deadline, now + kStopPoll));
  }
}

}  // namespace

void await_connection(const Endpoint& server, Deadline deadline, const std::stop_token& stop) {
  grpc::Channel& channel = *server.channel;
  if (wait_while(is_connecting, channel, deadline, stop) == GRPC_CHANNEL_TRANSIENT_FAILURE &&
      is_listening(&server)) {
    wait_while(is_not_ready, channel, std::min(deadline, Deadline::clock::now() + kReconnectGrace),
               stop);
  }
}

Endpoint* first_to_connect(std::span<Endpoint* const> servers, Deadline deadline,
                           const std::stop_token& stop) {
  std::size_t started = 1;
  Deadline next_start = Deadline::clock::now() + kHeadStart;
  for (bool in_grace = false;;) {
    Endpoint* pending = nullptr;
    for (Endpoint* server : servers.first(started)) {
      const grpc_connectivity_state state = server->channel->GetState(/*try_to_connect=*/true);
      if (state == GRPC_CHANNEL_READY) return server;
      if (is_connecting(state)) pending = server;
    }
    const auto now = Deadline::clock::now();
    if (stop.stop_requested() || now >= deadline) return nullptr;
    if (started < servers.size() && (pending == nullptr || now >= next_start)) {
      ++started;
      next_start = now + kHeadStart;
    } else if (pending != nullptr) {
      wait_while(is_connecting, *pending->channel, now + kStopPoll, stop);
    } else if (in_grace) {
      wait_while(is_not_ready, *servers.front()->channel, now + kStopPoll, stop);
    } else {
      if (std::ranges::none_of(servers, is_listening)) return nullptr;
      in_grace = true;
      deadline = std::min(deadline, Deadline::clock::now() + kReconnectGrace);
    }
  }
}

}  // namespace rigcast::client
