#include "client/retry.h"

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <algorithm>
#include <thread>

#include "client/port_probe.h"
#include "rigcast/v1/status.pb.h"

namespace rigcast::client {
namespace {

using WallClock = std::chrono::system_clock;

// Time for a few of the channel's attempts. It is also how long a wrong TLS setting takes to show.
constexpr std::chrono::seconds kReconnectGrace{1};
constexpr std::chrono::milliseconds kStopPoll{20};

bool is_connecting(grpc_connectivity_state state) {
  return state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING;
}

bool is_not_ready(grpc_connectivity_state state) { return state != GRPC_CHANNEL_READY; }

// The channel makes progress only while it is waited on. Returns its last state.
grpc_connectivity_state wait_while(bool (*keep_waiting)(grpc_connectivity_state),
                                   grpc::Channel& channel, WallClock::time_point deadline,
                                   const std::stop_token& stop) {
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    const auto now = WallClock::now();
    if (!keep_waiting(state) || stop.stop_requested() || now >= deadline) return state;
    channel.WaitForStateChange(state, std::min(deadline, now + kStopPoll));
  }
}

}  // namespace

bool is_server_fault(const grpc::Status& status) {
  v1::StatusDetails details;
  return details.ParseFromString(status.error_details()) &&
         std::ranges::any_of(details.details(), &google::protobuf::Any::Is<v1::ServerFault>);
}

bool failed_to_connect(const Client& client, const grpc::Status& status) {
  if (status.error_code() != grpc::UNAVAILABLE || is_server_fault(status)) return false;
  // A channel whose connection broke is idle, and one whose server answered is ready.
  const grpc_connectivity_state state = client.channel()->GetState(/*try_to_connect=*/false);
  return state == GRPC_CHANNEL_TRANSIENT_FAILURE || state == GRPC_CHANNEL_CONNECTING;
}

void await_connection(const Client& client, const CallOptions& options) {
  grpc::Channel& channel = *client.channel();
  const WallClock::time_point deadline =
      options.timeout ? WallClock::now() + *options.timeout : WallClock::time_point::max();
  if (wait_while(is_connecting, channel, deadline, options.stop) ==
          GRPC_CHANNEL_TRANSIENT_FAILURE &&
      probe_port(parse_address(client.options().server).value()) == PortState::kListening) {
    wait_while(is_not_ready, channel, std::min(deadline, WallClock::now() + kReconnectGrace),
               options.stop);
  }
}

void with_retries(const Client& client, const CallOptions& options,
                  const std::function<grpc::Status(grpc::ClientContext&)>& attempt) {
  using Clock = std::chrono::steady_clock;
  const auto start = WallClock::now();
  std::optional<Clock::time_point> give_up_at;
  bool reached = client.has_reached_server();
  await_connection(client, options);
  while (true) {
    const auto context = client.new_context();
    if (options.timeout) context->set_deadline(start + *options.timeout);
    const std::stop_callback cancel(options.stop, [&context] { context->TryCancel(); });
    const grpc::Status status = attempt(*context);
    if (options.stop.stop_requested() && !status.ok()) {
      throw RpcError(grpc::CANCELLED, "cancelled");
    }

    if (!give_up_at) give_up_at = Clock::now() + client.options().retry_for;
    reached = reached || !failed_to_connect(client, status);
    if (status.error_code() != grpc::UNAVAILABLE || is_server_fault(status) || !reached ||
        Clock::now() >= *give_up_at) {
      client.check(status);
      return;
    }
    pause_to_reconnect(client);
  }
}

bool worth_reconnecting(grpc::StatusCode code) {
  // A server that stops may cancel its streams, and a proxy that resets one gives UNKNOWN.
  return code == grpc::UNAVAILABLE || code == grpc::CANCELLED || code == grpc::UNKNOWN;
}

void pause_to_reconnect(const Client& client) {
  using std::chrono::milliseconds;
  // A server that is shutting down is still connected, and must not be hammered.
  std::this_thread::sleep_for(milliseconds(20));
  client.channel()->WaitForConnected(WallClock::now() + milliseconds(250));
}

}  // namespace rigcast::client
