#include "client/servers/route.h"

#include <fmt/format.h>
#include <grpcpp/client_context.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "client/servers/connection.h"
#include "client/servers/failures.h"

namespace rigcast::client {
namespace {

constexpr std::chrono::seconds kPatienceForAnyServer{10};
// Once one has failed the call, a silent one is not worth a long wait: the first may have mended.
constexpr std::chrono::seconds kPatienceForAnother{2};

std::optional<Deadline> deadline_of(const CallOptions& options) {
  if (!options.timeout) return std::nullopt;
  return Deadline::clock::now() + *options.timeout;
}

}  // namespace

Route::Route(const Client& client, const CallOptions& options, const Endpoint* first_choice)
    : client_(client),
      servers_(Client::Connection::of(client).servers),
      stop_(options.stop),
      deadline_(deadline_of(options)),
      first_choice_(first_choice),
      reached_(client.has_reached_server()) {}

grpc::Status Route::run(const Work& work) {
  return servers_.has_several() ? run_on_each_server(work) : run_on_only_server(work);
}

void Route::check(const grpc::Status& status) const {
  if (status.ok()) return client_.check(status);
  if (last_ != nullptr) throw explain_failure(client_.options(), *last_, status);
  throw RpcError(status.error_code(), status.error_message());
}

void Route::pause() const {
  using std::chrono::milliseconds;
  // A server that is shutting down is still connected, and must not be hammered.
  if (servers_.has_several()) return std::this_thread::sleep_for(milliseconds(100));
  std::this_thread::sleep_for(milliseconds(20));
  client_.channel()->WaitForConnected(Deadline::clock::now() + milliseconds(250));
}

grpc::Status Route::run_on_only_server(const Work& work) {
  Endpoint& server = servers_.current();
  if (!std::exchange(has_run_, true)) {
    await_connection(server, deadline_.value_or(Deadline::max()), stop_);
  }
  auto [status, was_open] = try_at(server, work);
  // gRPC cancels the calls and streams that reach a server as it shuts down.
  if (status.error_code() == grpc::CANCELLED && !was_open && !stop_.stop_requested())
    status = {grpc::UNAVAILABLE, "it cancelled the call"};
  reached_ = reached_ || !failed_to_connect(server, status);
  return status;
}

grpc::Status Route::run_on_each_server(const Work& work) {
  std::vector<Endpoint*> untried = servers_.in_order();
  const auto chosen = std::ranges::find(untried, first_choice_);
  if (chosen != untried.end()) std::rotate(untried.begin(), chosen, chosen + 1);

  const Deadline end = deadline_.value_or(Deadline::max());
  std::string fault_details;
  for (auto patience = kPatienceForAnyServer;; patience = kPatienceForAnother) {
    Endpoint* server = take_connected(untried, std::min(end, Deadline::clock::now() + patience));
    if (server == nullptr) break;
    reached_ = true;
    const auto [status, was_open] = try_at(*server, work);
    const bool is_late = status.error_code() == grpc::DEADLINE_EXCEEDED;
    if (stop_.stop_requested()) return status;
    if (!is_late && !worth_reconnecting(status.error_code())) {
      server->note_sign_of_life();
      return status;
    }
    // A sound server ends its streams too, when a rig's owner changes. That is no reason to leave.
    if (!was_open || is_server_fault(status)) servers_.demote(*server);
    if (was_open) {
      failures_.clear();
      return status;
    }
    failures_[server] = status.error_message();
    if (is_late) return give_up(grpc::DEADLINE_EXCEEDED, "");
    if (is_server_fault(status)) fault_details = status.error_details();
  }
  if (stop_.stop_requested()) return give_up(grpc::CANCELLED, "");
  const bool is_late = fault_details.empty() && Deadline::clock::now() >= end;
  return give_up(is_late ? grpc::DEADLINE_EXCEEDED : grpc::UNAVAILABLE, fault_details);
}

// Takes the first that connects out of `untried`. Those that it overtakes stay in, but go last.
Endpoint* Route::take_connected(std::vector<Endpoint*>& untried, Deadline deadline) {
  if (untried.empty()) return nullptr;
  Endpoint* winner = first_to_connect(untried, deadline, stop_);
  const auto place = std::ranges::find(untried, winner);
  for (auto loser = untried.begin(); loser != place; ++loser) {
    failures_[*loser].reset();
    // Even if none connects, the next call should not start with the same one.
    if (winner != nullptr || loser == untried.begin()) servers_.demote(**loser);
  }
  if (winner == nullptr) return nullptr;
  std::rotate(untried.begin(), place, untried.end());
  untried.erase(untried.begin());
  return winner;
}

Route::Outcome Route::try_at(Endpoint& server, const Work& work) {
  last_ = &server;
  const auto context = client_.new_context();
  if (deadline_) context->set_deadline(*deadline_);
  const std::stop_callback cancel(stop_, [&context] { context->TryCancel(); });
  const Watchdog::Guard guard(Client::Connection::of(client_).watchdog, server, *context);
  Attempt attempt(server, *context);
  grpc::Status status = work(attempt);
  if (guard.was_cancelled() && status.error_code() == grpc::CANCELLED) {
    status = {grpc::UNAVAILABLE, "it stopped answering"};
  }
  return {status, attempt.is_open()};
}

grpc::Status Route::give_up(grpc::StatusCode code, const std::string& details) {
  last_ = nullptr;
  std::vector<std::string> tried;
  tried.reserve(failures_.size());
  for (const std::string& address : servers_.addresses()) {
    for (const auto& [server, failure] : failures_) {
      if (server->address != address) continue;
      tried.push_back(fmt::format(
          "{} ({})", address, failure ? *failure : why_unconnected(client_.options(), *server)));
    }
  }
  const char* what = code == grpc::DEADLINE_EXCEEDED ? "answered in time" : "could take the call";
  return {code, fmt::format("no server {}; tried {}", what, fmt::join(tried, ", ")), details};
}

}  // namespace rigcast::client
