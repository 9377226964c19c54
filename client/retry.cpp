#include "client/retry.h"

#include <chrono>
#include <optional>

namespace rigcast::client {

void with_retries(const Client& client, const CallOptions& options, const Route::Work& work,
                  const Endpoint* first_choice) {
  using Clock = std::chrono::steady_clock;
  Route route(client, options, first_choice);
  std::optional<Clock::time_point> give_up_at;
  while (true) {
    const grpc::Status status = route.run(work);
    if (options.stop.stop_requested() && !status.ok()) {
      throw RpcError(grpc::CANCELLED, "cancelled");
    }
    if (!give_up_at) give_up_at = Clock::now() + client.options().retry_for;
    if (status.error_code() != grpc::UNAVAILABLE || is_server_fault(status) ||
        !route.has_reached_server() || Clock::now() >= *give_up_at) {
      return route.check(status);
    }
    route.pause();
  }
}

}  // namespace rigcast::client
