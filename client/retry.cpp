#include "client/retry.h"

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <thread>

namespace rigcast::client {

bool failed_to_connect(const grpc::Status& status) {
  // gRPC gives these the same code as a connection that broke; only the text tells them apart.
  const std::string text = status.error_message();
  return status.error_code() == grpc::UNAVAILABLE &&
         (text.starts_with("failed to connect") || text.starts_with("DNS resolution failed"));
}

void with_retries(const Client& client, const CallOptions& options,
                  const std::function<grpc::Status(grpc::ClientContext&)>& attempt) {
  using Clock = std::chrono::steady_clock;
  const auto start = std::chrono::system_clock::now();
  std::optional<Clock::time_point> give_up_at;
  bool reached = client.has_reached_server();
  // The channel reconnects only while it is waited on, so its last failure may be out of date.
  if (client.channel()->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
    pause_to_reconnect(client);
  }
  while (true) {
    const auto context = client.new_context();
    if (options.timeout) context->set_deadline(start + *options.timeout);
    const std::stop_callback cancel(options.stop, [&context] { context->TryCancel(); });
    const grpc::Status status = attempt(*context);
    if (options.stop.stop_requested() && !status.ok()) {
      throw RpcError(grpc::CANCELLED, "cancelled");
    }

    if (!give_up_at) give_up_at = Clock::now() + client.options().retry_for;
    reached = reached || !failed_to_connect(status);
    if (status.error_code() != grpc::UNAVAILABLE || !reached || Clock::now() >= *give_up_at) {
      client.check(status);
      return;
    }
    pause_to_reconnect(client);
  }
}

void pause_to_reconnect(const Client& client) {
  using std::chrono::milliseconds;
  // A server that is shutting down is still connected, and must not be hammered.
  std::this_thread::sleep_for(milliseconds(20));
  client.channel()->WaitForConnected(std::chrono::system_clock::now() + milliseconds(250));
}

}  // namespace rigcast::client
